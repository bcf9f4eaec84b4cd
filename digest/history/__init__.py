"""The user's data: papers, digests, and what each reader got."""
