"""The same few programs in every language, on the real toolchains."""

import shutil

import pytest

from judge.languages import builtin_offers

LANGUAGES = [offer.id for offer in builtin_offers()]

CRASH = {
    "c": "int main(void) { return 3; }",
    "cpp": "#include <vector>\nint main() { return std::vector<int>().at(1); }",
    "python3": "1 / 0",
    "pypy3": "1 / 0",
    "java": "class A { public static void main(String[] a) { System.out.print(a[0]); } }",
    "rust": 'fn main() { panic!("no") }',
    "javascript": "null.x",
    "pascal": "begin halt(3) end.",
    "go": 'package main\nfunc main() { panic("no") }',
    "kotlin": 'fun main(args: Array<String>) { error("no") }',
}
PYTHON_HOARD = "kept = [bytearray(b'x') * 2**20 for _ in range(MIB)]\nprint(3)"
HOARD = {  # Keeps MIB mebibytes in use, then prints 3.
    "c": """#include <stdio.h>
        volatile char kept[MIB << 20];
        int main(void) { for (long i = 0; i < sizeof kept; i += 999) kept[i] = 1; puts("3"); }""",
    "cpp": """#include <cstdio>
        #include <vector>
        std::vector<char> kept(MIB << 20, 3);
        int main() { std::printf("%d", kept.back()); }""",
    "python3": PYTHON_HOARD,
    "pypy3": PYTHON_HOARD,
    "java": """class A { public static void main(String[] a) {
        byte[] kept = new byte[MIB << 20]; java.util.Arrays.fill(kept, (byte) 3);
        System.out.print(kept[9]); } }""",
    "rust": """fn main() {
        let kept = vec![3u8; MIB << 20];
        println!("{}", kept[std::env::args().count()]);
        unsafe { std::ptr::read_volatile(&kept.as_ptr()); } }""",
    "javascript": "console.log(new Uint8Array(MIB << 20).fill(3)[9])",
    "pascal": """var kept: array of byte;
        begin setlength(kept, MIB shl 20); fillchar(kept[0], MIB shl 20, 3); write(kept[9]) end.""",
    "go": """package main
        import "fmt"
        var kept = make([]byte, MIB<<20)
        func main() { for i := range kept { kept[i] = 3 }; fmt.Println(kept[9]) }""",
    "kotlin": "fun main(args: Array<String>) = println(ByteArray(MIB shl 20) { 3 }[9])",
}
DEEP = {
    "cpp": """#include <cstdio>
        int dive(int n) { volatile int f[20]; f[0] = 1; return n ? dive(n - 1) + f[0] : 0; }
        int main() { std::printf("%d", dive(1000000)); }""",
    "python3": """import sys, threading
sys.setrecursionlimit(2 * 10**6)
threading.stack_size(1 << 28)
dive = lambda n: dive(n - 1) + 1 if n else 0
threading.Thread(target=lambda: print(dive(10**5) * 10)).start()""",
    "java": """class A { static int dive(int n) { return n == 0 ? 0 : dive(n - 1) + 1; }
        public static void main(String[] a) { System.out.print(dive(1000000)); } }""",
    "javascript": "const dive = n => n ? dive(n - 1) + 1 : 0; console.log(dive(1000000))",
}


@pytest.fixture
def language(request):
    if request.param == "kotlin" and not shutil.which("kotlinc"):
        pytest.skip("kotlinc is not on PATH")
    return request.param


each_language = pytest.mark.parametrize("language", LANGUAGES, indirect=True)


@each_language
def test_it_proves_itself_and_its_sum_is_accepted_as_saved_on_windows(machine, judge, language):
    assert machine.prove(language).version[0].isdigit()
    machine.builder.warm(machine.toolchain(language))
    report = judge(language, machine.languages[language].proof.replace("\n", "\r\n") + "\r\n")
    assert (report.verdict, report.score, len(report.tests)) == ("AC", 100, 2)


@each_language
def test_a_syntax_error_is_ce_with_the_compilers_words(judge, language):
    report = judge(language, "this is (not a program\n")
    assert (report.verdict, report.tests) == ("CE", [])
    assert "solution" in report.public_message
    assert "adjudge-box" not in report.public_message


@each_language
def test_a_crash_is_rte(judge, language):
    assert judge(language, CRASH[language]).verdict == "RTE"


@each_language
@pytest.mark.parametrize(("used_mib", "verdict"), [(105, "AC"), (400, "MLE")])
def test_the_memory_limit_is_there_to_use_and_no_more(judge, language, used_mib, verdict):
    source = HOARD[language].replace("MIB", str(used_mib))
    report = judge(language, source, [("", "3")], memory_mib=128, time_ms=10_000)
    assert report.verdict == verdict, report.message


@pytest.mark.parametrize("language", DEEP)
def test_the_stack_may_use_the_memory_limit(judge, language):
    report = judge(language, DEEP[language], [("", "1000000")], memory_mib=256, time_ms=10_000)
    assert report.verdict == "AC", report.message


@each_language
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_a_source_may_be_saved_as_windows_editors_save_it(machine, judge, language, encoding):
    comment = "# Lösung" if language in ("python3", "pypy3") else "// Lösung"
    source = f"{comment}\n{machine.languages[language].proof}\n\x1a".encode(encoding)
    report = judge(language, source)
    assert report.verdict == "AC", report.message


def test_python_keeps_the_encoding_that_it_declares(judge):
    source = '# coding: cp1250\nprint("żółć")'.encode("cp1250")
    assert judge("python3", source, [("", "żółć")]).verdict == "AC"


@pytest.mark.parametrize(
    ("language", "source", "encoding", "verdict"),
    [
        ("python3", 'print("Größe")', "cp1252", "AC"),
        ("python3", 'print("Größe")', "cp850", "WA"),
        ("c", 'int puts(const char *); int main() { puts("Größe"); }', "cp1252", "WA"),
        ("c", '#include <stdio.h>\nint main() { // 可能\nputs("x");\n}', "shift_jis", "WA"),
        ("python3", "число = 1", "cp1251", "CE"),
    ],
)
def test_letters_that_may_be_misread_get_their_cause(judge, language, source, encoding, verdict):
    report = judge(language, source.encode(encoding), [("", "Größe")])
    assert report.verdict == verdict
    assert ("Save it as UTF-8" in report.public_message) == (verdict != "AC")


def test_an_allocation_that_the_kernel_refuses_is_mle(judge):
    assert judge("python3", "bytearray(10**14)").verdict == "MLE"
