"""Setting litdigest up on a machine: schedules, skills, and a check that all is well."""
