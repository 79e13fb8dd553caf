from judge.verification.report import Verification


def test_a_report_stored_without_the_newer_counts_claims_none():
    stored = '{"ok": true, "mutants_tried": 26, "accepted_mutants": [], "solutions": []}'
    found = Verification.model_validate_json(stored)
    assert found.mutant_counts == "26 tried"
    assert found.unchecked == "the inputs and the answers"
