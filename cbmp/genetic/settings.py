"""What a user may change in a genetic painting."""

from typing import Annotated

from cbmp.settings import Settings, setting


class Preset(Settings, frozen=True, kw_only=True):
    """How one class of artifact is painted. A stroke blends the three by its posteriors (4.4.1)."""

    width: Annotated[float, setting("Multiplies the width of strokes", 0.25, 4)] = 1.0
    luminance: Annotated[float, setting("Multiplies the brightness of strokes", 0, 2)] = 1.0
    wobble: Annotated[float, setting("Multiplies the calibrated noise in each hop's direction", 0, 10)] = 1.0


class GeneticSettings(Settings, frozen=True, kw_only=True):
    broad: Annotated[float, setting("Width of the least salient strokes, in sides of the picture", 0.015, 0.15)] = 0.045
    fine: Annotated[float, setting("Width of the most salient strokes, likewise", 0.0015, 0.015)] = 0.0022
    strokes: Annotated[int, setting("The most strokes in a new painting; past it they widen", 500, 100_000)] = 12_000
    hop: Annotated[float, setting("Distance between a stroke's control points, in its widths", 0.3, 3)] = 1.0
    turn_deg: Annotated[float, setting("A stroke ends at a sharper turn than this", 5, 90)] = 35.0
    colour_jnd: Annotated[float, setting("A stroke ends at this many just-noticeable differences", 0.5, 30)] = 4.0
    skin: Annotated[float, setting("How far salience is raised on faces and hands", 0, 1)] = 0.9
    flat: Preset = Preset()
    edge: Preset = Preset(width=1.1, luminance=0.97)
    ridge: Preset = Preset(width=0.85, wobble=1.5)

    relief: Annotated[float, setting("How thick the paint looks", 0, 4)] = 1.4
    streaks: Annotated[float, setting("Unmixed paint along the bristles, in grey levels", 0, 20)] = 5.0
    colour_noise: Annotated[float, setting("How far a broad stroke's colour strays, in grey levels", 0, 20)] = 4.0

    generations: Annotated[int, setting("The most generations; 0 gives the loose painting", 0, 10_000)] = 100
    population: Annotated[int, setting("Paintings in each generation", 4, 200)] = 50
    likeness: Annotated[float, setting("Weight of true colour in the fitness; 0 leaves eq. 4.11 alone", 0, 20)] = 1.5
    mutation: Annotated[float, setting("Mean share of a child's area that is painted anew", 0, 0.5)] = 0.04
    least_gain: Annotated[float, setting("Stop when ten generations gain less than this share", 0, 1)] = 0.025
