pytest_plugins = ["tests.browser.chromium"]
