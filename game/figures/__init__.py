"""Figures for reports, notebooks and exports, drawn with Matplotlib."""
