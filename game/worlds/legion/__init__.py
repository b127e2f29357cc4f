"""Legion II: five legions defend a province against warbands."""
