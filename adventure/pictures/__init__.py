"""Draws any world as a map, in SVG."""

from adventure.pictures.maps import Picture, draw_chart, draw_map, draw_route

__all__ = ["Picture", "draw_chart", "draw_map", "draw_route"]
