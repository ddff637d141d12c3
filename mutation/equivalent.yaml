# Mutants that behave exactly as the original does, each with the reason.
