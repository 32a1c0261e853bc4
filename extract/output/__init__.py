"""The forms in which records leave the pipeline."""
