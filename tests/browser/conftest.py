import json

import pytest

from tests.browser.jupyterlab import learning

# The user's own Jupyter, set up in every way that would spoil the course if it were obeyed.
USERS_FILES = {
    "config/jupyter_server_config.json": {
        "IdentityProvider": {"token": ""},
        "ServerApp": {"base_url": "/mine/"},
    },
    "config/lab/user-settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings": {
        "theme": "JupyterLab Dark"
    },
    "data/kernels/python3/kernel.json": {
        "argv": ["another-python", "{connection_file}"],
        "display_name": "Another Python",
        "language": "python",
    },
}


@pytest.fixture(scope="session")
def users_jupyter(tmp_path_factory):
    home = tmp_path_factory.mktemp("users-jupyter")
    for name, content in USERS_FILES.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(content), encoding="utf-8")
    return home


@pytest.fixture(scope="session")
def lab(browser, users_jupyter, tmp_path_factory):
    """One JupyterLab for all tests. It asks for the browser so as not to start without one."""
    with learning(
        tmp_path_factory.mktemp("student") / "my cöurse",
        JUPYTER_CONFIG_DIR=str(users_jupyter / "config"),
        JUPYTER_DATA_DIR=str(users_jupyter / "data"),
        JUPYTER_PREFER_ENV_PATH="0",
    ) as lab:
        yield lab
