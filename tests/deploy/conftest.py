from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import pytest
from bundle import Bundle
from emulator import Emulator, emulator
from issuer import Issuer, issuer
from manual import commands
from repository import make_stale
from stack import Stack

_stack_numbers = count(1)


@pytest.fixture(scope="session")
def aws(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Emulator]:
    with emulator(tmp_path_factory.mktemp("aws")) as started:
        yield started


@pytest.fixture(scope="session")
def stack(aws: Emulator) -> Stack:
    """Deployed by the script, over a stale binary. Tests only play on it."""
    make_stale("reset")
    aws.shell(commands("from-source.md", "With the script"))
    return Stack(aws, "wellspring")


@pytest.fixture(scope="session")
def bundle(tmp_path_factory: pytest.TempPathFactory) -> Bundle:
    return Bundle.unpack(tmp_path_factory.mktemp("bundle"))


@pytest.fixture(scope="session")
def outside() -> Iterator[Issuer]:
    with issuer() as started:
        yield started


@pytest.fixture(scope="session")
def google_secret(aws: Emulator) -> str:
    """The name of an entry in Secrets Manager, whose key is for the stand-in for Google Play."""
    name = "stores/google-key-1"
    aws.client("secretsmanager").create_secret(Name=name, SecretString=aws.google.key_file())
    return name


@pytest.fixture
def packaged(stack: Stack) -> dict[str, Any]:
    return stack.template()


@pytest.fixture
def new_stack(aws: Emulator, packaged: dict[str, Any]) -> Callable[..., Stack]:
    """Makes another stack in the same account, from parameters, for a test to do as it likes."""

    def create(**parameters: str) -> Stack:
        created = Stack.create(aws, f"game{next(_stack_numbers)}", packaged, **parameters)
        assert created.status() == "CREATE_COMPLETE"
        return created

    return create
