"""Keeping one agent at play in the preview: a run's champion, an earlier one, or a member."""

from game.agent import Agent
from game.training.config import random_seed
from game.ui.game_panel import GamePanel
from game.ui.screens.train.preview import TrainPreview
from game.ui.shell import Shell

_LEAST_SHOWN_SECONDS = 4.0  # before a better champion takes its place
_OUTGROWN = 4  # times as many steps, after which it gives way within a second


class ChampionFeed:
    def __init__(self, shell: Shell, preview: TrainPreview) -> None:
        self._shell, self._preview = shell, preview
        self._agent: Agent | None = None  # that is shown, or about to be
        self._title = ""
        self._next: GamePanel | None = None
        self._seed = random_seed()
        self._goes_on = False  # whether the next game takes over at the time of this one

    def forget(self) -> None:
        """Another feed has taken over the preview."""
        self._agent = self._next = None

    def keep_seed(self, seed: int) -> None:
        """For the agents that the user picks next."""
        self._seed = seed

    def show(
        self, agent: Agent | None, seconds: float, title: str = "", still: bool = False
    ) -> None:
        """Called at each frame. The game on screen stays until the next one is ready.

        An agent with a `title` is one that the user has picked. If `still`, the seed stays.
        """
        preview = self._preview
        preview.live = False
        preview.play(seconds)
        if self._next and self._next.game:
            time = preview.playback.time
            preview.put(self._next)
            preview.playback.seek(time if self._goes_on else 0)
            preview.apply_voting()
            self._next = None
        elif agent and (not self._next or self._next.failure) and self._is_due(agent, title):
            if not (still or title):
                self._seed = random_seed()
            self._prepare(agent, title)

    def _is_due(self, agent: Agent, title: str) -> bool:
        ended, shown = self._preview.playback.ended, self._agent
        if agent == shown:
            return ended and not self._next
        if not (shown and self._same_run(agent)) or title or self._title:
            return True
        is_outgrown = (agent.step or 0) > _OUTGROWN * (shown.step or 0)
        is_early = not ended and self._preview.shown_for < (
            1 if is_outgrown else _LEAST_SHOWN_SECONDS
        )
        return not (is_early and agent.method and agent.rules == shown.rules)

    def _same_run(self, agent: Agent) -> bool:
        shown = self._agent
        return shown is not None and (shown.seed, shown.voting) == (agent.seed, agent.voting)

    def _prepare(self, agent: Agent, title: str) -> None:
        shown = self._agent
        self._goes_on = bool(shown and self._same_run(agent) and shown.rules != agent.rules)
        if not self._same_run(agent):
            self._preview.follow_voting(agent.voting)
        self._agent, self._title = agent, title
        if agent.method:
            name = f"Champion of {agent.home.step_word(agent.method)} {agent.step or 0:,}"
            self._next = GamePanel(self._shell, title or name, agent, self._seed)
        else:
            self._next = GamePanel(self._shell, "Preview", agent, 0)
            self._next.subtitle = "of the next run's world"
