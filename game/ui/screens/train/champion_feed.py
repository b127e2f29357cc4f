"""Keeping a run's champion at play in the preview."""

from game.agent import Agent
from game.training.config import random_seed
from game.ui.game_panel import GamePanel
from game.ui.screens.train.preview import TrainPreview
from game.ui.shell import Shell

_LEAST_SHOWN_SECONDS = 5.0  # before a better champion takes its place


class ChampionFeed:
    def __init__(self, shell: Shell, preview: TrainPreview) -> None:
        self._shell, self._preview = shell, preview
        self._agent: Agent | None = None  # that is shown, or about to be
        self._next: GamePanel | None = None

    def forget(self) -> None:
        """Another feed has taken over the preview."""
        self._agent = self._next = None

    def show(self, agent: Agent | None, seconds: float) -> None:
        """Called at each frame. The game on screen stays until the next one is ready."""
        preview = self._preview
        preview.live = False
        preview.play(seconds)
        if self._next and self._next.game:
            preview.put(self._next)
            preview.apply_voting()
            self._next = None
        elif agent and (not self._next or self._next.failure) and self._is_due(agent):
            self._prepare(agent)

    def _is_due(self, agent: Agent) -> bool:
        ended = self._preview.playback.ended
        if agent == self._agent:
            return ended and not self._next
        is_early = not ended and self._preview.shown_for < _LEAST_SHOWN_SECONDS
        return not (is_early and agent.method and self._same_run(agent))

    def _same_run(self, agent: Agent) -> bool:
        shown = self._agent
        return shown is not None and (shown.seed, shown.voting) == (agent.seed, agent.voting)

    def _prepare(self, agent: Agent) -> None:
        if not self._same_run(agent):
            self._preview.follow_voting(agent.voting)
        self._agent = agent
        if agent.method:
            name = f"Best of {agent.home.step_word(agent.method)} {agent.step or 0}"
            self._next = GamePanel(self._shell, name, agent, random_seed())
        else:
            self._next = GamePanel(self._shell, "Preview", agent, 0)
            self._next.subtitle = "of the next run's world"
