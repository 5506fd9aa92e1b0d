"""What the Guard needs to know of the workspace, which may be replaced while the server runs."""

from pathlib import Path

from godel.server.token import workspace_token
from godel.service.router import Router


class Access:
    def __init__(self, home: Path, router: Router) -> None:
        self._home, self._router = home, router
        self._generation, self.token = router.generation, workspace_token(home)

    @property
    def logs_requests(self) -> bool:
        return self._router.logs_requests

    def refresh(self) -> None:
        """A new workspace has a token of its own. Raises while there is no workspace."""
        if (generation := self._router.generation) != self._generation:
            self.token, self._generation = workspace_token(self._home), generation
