"""Who is calling: a person, an agent, or someone who must first be asked which."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from memtui.curator import environment
from memtui.errors import Refused
from memtui.layouts.connections import author_for
from memtui.model.change import Actor
from memtui.store.git.repository import Git
from memtui.store.machine import DiskMachineFiles


class Caller:
    def __init__(self, git: Git, actor: Actor | None) -> None:
        """Take `actor` if it is given. Otherwise the environment and git's config say who it is."""
        self._git = git
        self._given_actor = actor
        self.has_confirmed = False
        """Whether they said on the terminal that they are a person."""

    @cached_property
    def actor(self) -> Actor:
        if self._given_actor:
            return self._given_actor
        client = environment.possible_agent()
        if client:
            return replace(self._git.person(), client_variable=client.variable)
        return environment.agent() or self._git.person()

    @property
    def must_confirm(self) -> bool:
        """Whether this may be an agent with a terminal, and has not yet said that it is a person."""
        may_be_agent = not self.actor.is_agent and bool(self.actor.client_variable)
        return may_be_agent and not self.has_confirmed

    def actor_for(self, is_open_to_agents: bool) -> Actor:
        """Return who takes an action. In doubt it is the agent, if agents may take it."""
        client = environment.possible_agent()
        if client and self.must_confirm and is_open_to_agents:
            run = environment.session_run()
            return Actor(client.name, is_agent=True, client_variable=client.variable, run=run)
        return self.actor

    def require_person(self) -> None:
        """Refuse an agent."""
        from memtui.actions.engine.gates import require_person  # late: reading needs no gate

        require_person(self.actor)

    def require_confirmed(self) -> None:
        """Refuse a caller who may be an agent, until they say that they are a person."""
        if not self.must_confirm:
            return
        from memtui.actions.engine.gates import HOW_TO_PROPOSE  # late: reading needs no gate

        raise Refused(
            f"{self.actor.client_variable} is set, so this may be an agent, and nobody has said on the "
            f"terminal that they are a person; nothing was changed.\n{HOW_TO_PROPOSE}"
        )


def agent_behind(root: Path, server_agent: Actor, handshake_name: str) -> Actor:
    """Return the agent that calls the MCP server of a store, given the name that its client sent."""

    def read(path: str) -> str:
        return DiskMachineFiles().content(str(root / path))

    name = author_for(server_agent.name, handshake_name, read)
    return replace(server_agent, name=name, run=server_agent.run or environment.new_run())
