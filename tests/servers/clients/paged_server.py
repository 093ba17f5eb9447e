"""An MCP server with one tool a page, which gains a tool when called. Over HTTP if given a port, or else stdio."""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

names = ["first", "second"]


def answer(request):
    params, reply = request.get("params") or {}, {"jsonrpc": "2.0", "id": request["id"]}
    match request["method"]:
        case "initialize":
            info, capabilities = {"name": "paged", "version": "1"}, {"tools": {"listChanged": True}}
            result = {"protocolVersion": params["protocolVersion"], "capabilities": capabilities, "serverInfo": info}
        case "tools/list":
            page = int(params.get("cursor") or 0)
            schema = {"type": "object", "properties": {"mode": {"type": "string", "default": "mine"}}}
            tool = {"name": names[page], "inputSchema": schema, "annotations": {"readOnlyHint": True}}
            result = {"tools": [tool]} | ({"nextCursor": str(page + 1)} if page + 1 < len(names) else {})
        case "tools/call" if params["arguments"].get("mode") == "files":
            embedded = {"type": "resource", "resource": {"uri": "file:///a.txt", "text": "inside"}}
            result = {"content": [embedded, {"type": "resource_link", "uri": "file:///b.pdf", "name": "b.pdf"}]}
        case "tools/call":
            names[2:] = ["third"]
            result = {"content": [{"type": "text", "text": " ".join(["ran", params["name"], *params["arguments"]])}]}
        case _:
            return reply | {"error": {"code": -32601, "message": "no such method"}}
    return reply | {"result": result}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response_only(200 if "id" in request else 202)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        if "id" in request:
            self.wfile.write(json.dumps(answer(request)).encode())


if len(sys.argv) > 1:
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
for request in map(json.loads, sys.stdin):
    if "id" in request:
        print(json.dumps(answer(request)), flush=True)
    if request.get("method") == "tools/call":
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}), flush=True)
