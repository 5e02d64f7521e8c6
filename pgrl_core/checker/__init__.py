"""Judging someone's updates by replaying their steps through the learners' own rules."""
