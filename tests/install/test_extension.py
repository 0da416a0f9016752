"""The Jupyter Server extension leaves a server's own choices alone."""

from types import SimpleNamespace

import pytest
from jupyter_server.gateway.connections import GatewayWebSocketConnection
from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection

from unipred.launcher import connection


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ZMQChannelsWebsocketConnection, connection.PromptConnection),
        (GatewayWebSocketConnection, GatewayWebSocketConnection),
    ],
)
def test_only_the_default_connection_is_replaced(before, after):
    settings = {"kernel_websocket_connection_class": before}
    server = SimpleNamespace(web_app=SimpleNamespace(settings=settings))
    connection._load_jupyter_server_extension(server)
    assert settings == {"kernel_websocket_connection_class": after}
