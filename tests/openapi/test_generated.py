"""Generated requests, valid and invalid, with every check that schemathesis has."""

from contract import schema
from hypothesis import HealthCheck, settings


@schema.parametrize()
# An operation's cases share one player on purpose, so that keys collide and state builds up.
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
def test_operation(case, server, signed_in):
    case.call_and_validate(base_url=server, headers=signed_in)
