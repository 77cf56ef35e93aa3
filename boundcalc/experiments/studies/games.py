"""The domain and the costs that online gradient descent plays against."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...kernel.errors import InputError
from .. import inputs
from ..algorithms.descent import Costs, GivenCosts, Quadratics
from ..algorithms.projections import project_on_ball, project_on_box, project_on_simplex
from ..arrays import Array, Elementwise

MAX_PATH = 5_000_000  # horizon times dimension: a run's iterates are kept until its best point is known
_PROJECTIONS = {"ball": project_on_ball, "box": project_on_box, "simplex": project_on_simplex}


@dataclass(frozen=True)
class Game:
    """`costs` is "random", "adversarial", an array of targets, or the user's function."""

    costs: Any
    project: Elementwise
    radius: float
    start: Array
    curvature: float
    lipschitz: float
    horizon: int
    settings: dict[str, Any]

    @property
    def is_random(self) -> bool:
        return isinstance(self.costs, str)

    def draw(self, runs: int, copies: int, rng: np.random.Generator) -> Costs:
        """Costs for `copies` groups of runs. Each group meets the same costs, or the same opponent."""
        if callable(self.costs):
            return GivenCosts(partial(_checked_cost, self.costs), self.curvature, self.project, self.start)
        reply = None
        if not self.is_random:
            targets = self.costs[:, None]
        else:
            noise = self.radius * rng.standard_normal((self.horizon, runs, len(self.start)))
            if self.costs == "adversarial":
                targets, reply = 10 * noise, self._opposite
            else:
                targets = self.project(noise.reshape(-1, len(self.start))).reshape(noise.shape)
        return Quadratics(self.curvature, np.tile(targets, (1, copies, 1)), self.project, reply)

    def _opposite(self, points: Array, noise: Array) -> Array:
        """The far side of the domain; the noise settles near-ties."""
        return self.project(noise - 1e4 * points)


def read_game(
    costs: Any, domain: Any, dimension: Any, radius: Any, start: Any, H: Any, G: Any, horizon: Any
) -> Game:
    if costs is None or inputs.is_word(costs):
        costs = inputs.choice("costs", costs or "adversarial", ["adversarial", "random"])
    elif not callable(costs):
        costs = inputs.array("costs", costs, 2)
    targets = costs if isinstance(costs, np.ndarray) else None
    start = None if start is None else inputs.array("start", start, 1)
    sizes = {each.shape[-1] for each in (start, targets) if each is not None}
    sizes |= set() if dimension is None else {inputs.whole("dimension", dimension, MAX_PATH)}
    if len(sizes) > 1:
        raise InputError(f"dimension, start and costs must agree on the dimension, but give {sorted(sizes)}")
    dimension = sizes.pop() if sizes else 2
    most = MAX_PATH // dimension if targets is None else min(len(targets), MAX_PATH // dimension)
    horizon = inputs.whole(
        "horizon",
        (min(1000, most) if targets is None else len(targets)) if horizon is None else horizon,
        most,
    )
    radius = 1.0 if radius is None else inputs.positive("radius", radius)
    if callable(costs) and (H is None or G is None):
        raise InputError("with your own costs, give their strong convexity H and their gradient bound G")
    if callable(domain) and G is None:
        raise InputError("with your own projection, give G: a bound on the gradients over the domain")
    curvature = 1.0 if H is None else inputs.positive("H", H)

    project: Elementwise
    if callable(domain):
        project, domain = partial(_checked_projection, domain), "your projection"
    else:
        domain = inputs.choice("domain", domain, list(_PROJECTIONS))
        project = partial(_PROJECTIONS[domain], radius=radius)
    if start is None:
        start = project(radius * np.eye(1, dimension))[0]
    elif not np.allclose(project(start[None]), start, rtol=1e-9, atol=1e-12 * radius):
        raise InputError(
            f"start is outside the domain; the nearest point inside is {project(start[None])[0].tolist()}"
        )
    if targets is not None:
        costs = targets = targets[:horizon]
    if callable(costs) or domain not in _PROJECTIONS:
        lipschitz = inputs.positive("G", G)
    else:
        steepest = curvature * _farthest(domain, radius, dimension, targets)
        lipschitz = steepest if G is None else inputs.positive("G", G)
        if lipschitz < steepest * (1 - 1e-9):
            raise InputError(f"G must bound the gradients over the domain, which reach {steepest:.10g}")

    named = costs if isinstance(costs, str) else "your function" if callable(costs) else "your targets"
    settings = {"costs": named, "domain": domain, "radius": radius, "dimension": dimension}
    settings |= {"H": curvature, "G": lipschitz, "horizon": horizon}
    return Game(costs, project, radius, start, curvature, lipschitz, horizon, settings)


def _farthest(domain: str, radius: float, dimension: int, targets: Array | None) -> float:
    """The largest distance from a point of the domain to a target; by default, any point is a target."""
    if targets is None:
        targets = np.full((1, dimension), radius) if domain == "box" else radius * np.eye(1, dimension)
    lengths = np.linalg.norm(targets, axis=1)
    if domain == "ball":
        return float(lengths.max() + radius)
    if domain == "box":
        return float(np.linalg.norm(np.abs(targets) + radius, axis=1).max())
    return float(np.sqrt(max(0, (lengths**2 - 2 * radius * targets.min(axis=1) + radius**2).max())))


def _checked_projection(project: Callable[[Array], Any], points: Array) -> Array:
    answers = [np.asarray(project(point.copy())) for point in points]
    fits = all(answer.shape == points.shape[1:] and answer.dtype.kind in "iuf" for answer in answers)
    if not fits or not np.isfinite(projected := np.array(answers, float)).all():
        raise InputError(
            f"the projection must take a point and return one, with {points.shape[1]} finite entries"
        )
    return projected


def _checked_cost(cost: Callable[[int, Array], Any], t: int, point: Array) -> tuple[float, Array]:
    answer = cost(t, point.copy())
    try:
        value, gradient = np.asarray(answer[0], float).item(), np.array(answer[1], float).reshape(point.shape)
        if np.isfinite(value + gradient.sum()):
            return value, gradient
    except (TypeError, ValueError, IndexError):
        pass
    raise InputError(
        f"costs(t, x) must return a finite value and a gradient with {len(point)} entries; round {t} did not"
    )
