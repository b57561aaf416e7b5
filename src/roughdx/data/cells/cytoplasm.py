"""Find the outline of the cell around a known nucleus."""

import numpy as np
from scipy import ndimage
from skimage.draw import polygon2mask

RAYS, STEPS = 96, 48
MOST_JUMP, JUMP_COST = 3, 0.02
CLEARANCE = 3  # pixels around the nucleus in which its own edge still shows

# Half a step off the axes, no ray is parallel to the frame. Rounding hides libm's last bit.
_ANGLES = (np.arange(RAYS) + 0.5) * 2 * np.pi / RAYS
_HEADINGS = np.round([np.sin(_ANGLES), np.cos(_ANGLES)], 9)[..., None]


def find_cell(smooth: np.ndarray, nucleus: np.ndarray) -> np.ndarray:
    """Return a boolean image that holds the nucleus."""
    core = ndimage.binary_dilation(nucleus, iterations=CLEARANCE)
    alone = _on_clear_ground(smooth, core)
    return nucleus | (_in_tight_crop(smooth, nucleus, core) if alone is None else alone)


def best_ring(gain: np.ndarray) -> np.ndarray:
    """Pick a step on each ray, for the most gain less the cost of jumps between neighbours."""
    rays, steps = gain.shape
    jumps = np.arange(-MOST_JUMP, MOST_JUMP + 1)
    all_steps = np.arange(steps)
    sources = np.clip(all_steps[:, None] + jumps, 0, steps - 1)
    # Going a quarter of a turn too far at both ends makes them meet in practice, at a small
    # part of the cost of trying every start.
    overlap = rays // 4
    total, trail = np.zeros(steps), []
    for ray in range(-overlap, rays + overlap):
        candidates = total[sources] - JUMP_COST * jumps**2
        best_jump = candidates.argmax(axis=1)
        trail.append(sources[all_steps, best_jump])
        total = candidates[all_steps, best_jump] + gain[ray % rays]
    path = [total.argmax()]
    for came_from in trail[:0:-1]:
        path.append(came_from[path[-1]])
    return np.array(path[::-1][overlap : overlap + rays])


def _on_clear_ground(smooth: np.ndarray, core: np.ndarray) -> np.ndarray | None:
    """Outline a cell by one threshold if even background surrounds it, or return None."""
    frame = np.concatenate([smooth[0], smooth[-1], smooth[:, 0], smooth[:, -1]])
    dim, ground = np.quantile(frame, [0.1, 0.5])
    collar = ndimage.binary_dilation(core, iterations=CLEARANCE) & ~core
    if not collar.any() or (stain := ground - np.median(smooth[collar])) <= 4 * (ground - dim):
        return None
    labels, _ = ndimage.label(core | (smooth < ground - stain / 3))
    cell = ndimage.binary_fill_holes(labels == labels[core][0])
    return None if cell[[0, -1]].any() or cell[:, [0, -1]].any() else cell


def _in_tight_crop(smooth: np.ndarray, nucleus: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Outline a crowded cell as the best smooth ring on rays from its nucleus to the frame."""
    centre = np.array(ndimage.center_of_mass(nucleus))[:, None, None]
    size = np.array(smooth.shape)[:, None, None]

    def along(image: np.ndarray, radii: np.ndarray) -> np.ndarray:
        return ndimage.map_coordinates(image, centre + _HEADINGS * radii, order=1, mode="nearest")

    far = ((np.where(_HEADINGS > 0, size, 0) - 0.5 - centre) / _HEADINGS).min(axis=0)
    spacing = np.linspace(0, 1, STEPS)
    near = far * along(core.astype(float), far * spacing).mean(axis=1, keepdims=True)
    radii = near + (far - near) * spacing
    points = centre + _HEADINGS * radii

    grey = along(smooth, radii)
    dark, light = np.quantile(smooth[~nucleus], [0.1, 0.9])
    stained = np.clip(4 * (0.7 - (grey - dark) / (light - dark + 1e-9)), -1, 1)
    # A cell that is cropped tightly about fills the ellipse inscribed in its frame.
    outward = np.sqrt(((2 * (points + 0.5) / size - 1) ** 2).sum(axis=0))
    expected = np.clip(4 * (0.9 - outward), -2, 0.5)
    enclosed = np.cumsum(stained / 2 + expected, axis=1) * (far - near) / (STEPS - 1)

    rise = along(smooth, radii + 0.5) - along(smooth, radii - 0.5)
    edge = np.clip(rise / (3 * np.abs(rise).mean() + 1e-9), 0, 1) * np.minimum(
        (radii - near) / 5, 1
    )
    ring = best_ring(enclosed / 10 + 2 * edge)
    return polygon2mask(smooth.shape, points[:, np.arange(RAYS), ring].T)
