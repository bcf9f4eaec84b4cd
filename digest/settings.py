"""Settings, from the environment or else from the config file."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path
from typing import Any, Self

import platformdirs
from dotenv import dotenv_values

from digest.errors import UsageError
from digest.files import read_text

VARIABLES = {
    "NCBI_API_KEY": "ncbi_api_key",
    "NCBI_EMAIL": "ncbi_email",
    "LITDIGEST_EUTILS_URL": "eutils_url",
    "LITDIGEST_BIORXIV_URL": "biorxiv_url",
    "LITDIGEST_CACHE_MB": "cache_mb",
    "LITDIGEST_SMTP_URL": "smtp_url",
    "LITDIGEST_SMTP_TOKEN": "smtp_token",
    "LITDIGEST_SMTP_TOKEN_COMMAND": "smtp_token_command",
    "LITDIGEST_FROM": "sender",
    "LITDIGEST_ADMIN": "admin",
    "LITDIGEST_LINK_PROXY": "link_proxy",
    "LITDIGEST_TEMPLATES": "templates",
    "LITDIGEST_WATCHLISTS": "watchlists",
    "LITDIGEST_MODEL": "model",
    "LITDIGEST_MODEL_URL": "model_url",
    "LITDIGEST_MODEL_KEY": "model_key",
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Where litdigest keeps its files and whom it talks to. `Settings.load()` reads the user's."""

    home: Path | None = None
    ncbi_api_key: str | None = field(default=None, repr=False)
    ncbi_email: str | None = None
    eutils_url: str = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"
    biorxiv_url: str = "https://api.biorxiv.org"
    cache_mb: int = 500
    smtp_url: str | None = field(default=None, repr=False)
    smtp_token: str | None = field(default=None, repr=False)
    smtp_token_command: str | None = field(default=None, repr=False)
    sender: str | None = None
    admin: str | None = None
    link_proxy: str | None = None
    templates: Path | None = None
    watchlists: Path = Path("watchlists")
    model: str | None = None
    model_url: str | None = None
    model_key: str | None = field(default=None, repr=False)

    @classmethod
    def load(cls, environment: Mapping[str, str] = os.environ) -> Self:
        named_home = environment.get("LITDIGEST_HOME", "").strip()
        home = Path(named_home).expanduser() if named_home else None
        stored = cls(home=home).stored()
        texts = {name: environment.get(name, "").strip() or stored.get(name) for name in VARIABLES}
        return cls(home=home, **{VARIABLES[name]: _convert(name, text) for name, text in texts.items() if text})

    def stored(self) -> dict[str, str]:
        """The variables that stand in the config file."""
        if not self.config_file.is_file():
            return {}
        values = dotenv_values(stream=StringIO(read_text(self.config_file)), interpolate=False)
        return {name.upper(): (value or "").strip() for name, value in values.items()}

    @property
    def config_file(self) -> Path:
        return (self.home or platformdirs.user_config_path("litdigest", False)) / "config.env"

    @property
    def history_file(self) -> Path:
        return (self.home or platformdirs.user_data_path("litdigest", False)) / "history.sqlite"

    @property
    def cache_folder(self) -> Path:
        return (self.home or platformdirs.user_cache_path("litdigest", False)) / "cache"


def _convert(name: str, text: str) -> Any:
    if name == "LITDIGEST_CACHE_MB":
        if not text.isdecimal() or not int(text):
            raise UsageError(f"{name} must be a whole number of megabytes, such as 500.")
        return int(text)
    if name in ("LITDIGEST_TEMPLATES", "LITDIGEST_WATCHLISTS"):
        return Path(text).expanduser()
    is_web_address = name.endswith(("_URL", "_PROXY")) and "SMTP" not in name
    if is_web_address and not text.lower().startswith(("https://", "http://")):
        raise UsageError(f"{name} must begin with https:// or http://.")
    return text
