"""What comes in: pydantic models with every default and rule. xrds/ is generated from them."""
