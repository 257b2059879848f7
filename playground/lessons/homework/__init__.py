"""Homework: a student's answers, their own data, and marking."""
