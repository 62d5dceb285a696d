"""Folders of labelled pictures, which models are fitted to."""
