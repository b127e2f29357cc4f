"""A person against an evolved team: challenges, contests and the record of them."""
