output_validator_args: [bound=optimal]
