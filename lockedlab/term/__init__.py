"""Runs a term around the grader: who the students are, the policy, the reports and the export."""
