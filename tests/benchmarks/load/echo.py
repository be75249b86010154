"""The baseline for a move: the same Uvicorn, doing nothing but send each message back."""

import sys

import uvicorn


async def application(scope, receive, send):
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 200})
        return await send({"type": "http.response.body"})
    await receive()
    await send({"type": "websocket.accept"})
    while (event := await receive())["type"] == "websocket.receive":
        await send({"type": "websocket.send", "text": event["text"]})
    return None


if __name__ == "__main__":  # it is started as `serve` is
    options = dict(each.removeprefix("--").split("=") for each in sys.argv[2:])
    uvicorn.run(
        "echo:application",
        port=int(options["port"]),
        workers=int(options["workers"]),
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        lifespan="off",
        log_level="error",
    )
