"""A run's steps as a table, for Python."""

from typing import TYPE_CHECKING, Any

from game.training.progress import Progress

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class History(list[dict[str, Any]]):
    """A row for each step, as `pandas.DataFrame` takes them."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(row_of(progress, index) for index in range(progress.step))
        self._config = progress.config

    def __repr__(self) -> str:
        return f"<History of {len(self):,} {self._config.entry.step}s; see .plot()>"

    def plot(self) -> "Figure":
        """The scores by step. A notebook shows the figure, and its `savefig` writes a file."""
        from game.figures.curves import learning_curves  # slow to import

        world, entry = self._config.home, self._config.entry
        names = {
            "population_score": f"{entry.players}, in training",
            "validation_score": "champion, in validation",
            "test_score": "champion, in the test",
        }
        curves = {label: [row[column] for row in self] for column, label in names.items()}
        return learning_curves(curves, entry.step, world.score_name, world.logarithmic)


def row_of(progress: Progress, index: int) -> dict[str, Any]:
    row = progress.history[index]
    return {"step": index + 1, **row._asdict(), "species": len(row.species)}
