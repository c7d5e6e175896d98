"""Files of other programs, written here from descriptions of their formats."""

import io
import json
import zipfile


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def claude_line(uuid, role, content, **more):
    message = {"role": role, "content": content}
    line = {"type": role, "uuid": uuid, "sessionId": "s1", "timestamp": "2024-06-15T09:00:00.000Z", "cwd": "/app"}
    return line | {"message": message} | more


CLAUDE = [
    {"type": "summary", "summary": "Ports", "leafUuid": "u5"},
    claude_line("u0", "user", "<command-name>/clear</command-name>"),
    claude_line("u1", "user", "Which port?<system-reminder>be brief</system-reminder>"),
    claude_line("u2", "assistant", [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Let me look."}]),
    claude_line("u3", "assistant", [{"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "cat a"}}]),
    claude_line("u4", "user", [{"type": "tool_result", "tool_use_id": "t", "content": "80\x0080\ud83d"}]),
    claude_line("u5", "assistant", [{"type": "text", "text": "Порт 8080"}]),
    claude_line("u6", "user", "Caveat", isMeta=True),
    claude_line("u7", "user", "Search the tree", isSidechain=True, agentId="a1"),
    claude_line("u8", "user", ""),
]


def _node(name, parent, role, parts, time, **more):
    content = {"content_type": "text", "parts": parts}
    message = {"id": name, "author": {"role": role}, "create_time": time, "content": content, "recipient": "all"}
    return {name: {"id": name, "parent": parent, "children": [], "message": message | more}}


CHATGPT = {
    "title": "Trip",
    "create_time": 1718442000.5,
    "mapping": {"root": {"id": "root", "parent": None, "message": None}}
    | _node("last", "search", "assistant", ["В мае\ue200cite\ue202turn0\ue201"], None)
    | _node("system", "root", "system", [""], None)
    | _node("ask", "system", "user", [{"asset_pointer": "file"}, "When to go?"], 1718442060)
    | _node("regenerated", "ask", "assistant", ["Never"], 1718442070)
    | _node("search", "ask", "assistant", ["weather"], 1718442010, recipient="web"),
    "current_node": "last",
    "id": "c1",
}


def telegram_message(number, speaker, text, **more):
    times = {"date": "2024-06-15T12:00:00", "date_unixtime": "1718442000"}
    return {"id": number, "type": "message", **times, "from": speaker, "from_id": "user7", "text": text} | more


TELEGRAM = {
    "name": "Семья",
    "type": "private_group",
    "id": 42,
    "messages": [
        {"id": 1, "type": "service", "date": "2024-06-15T11:00:00", "actor_id": "user7", "action": "create_group"},
        telegram_message(2, "Анна", ["Смотри ", {"type": "text_link", "text": "тут", "href": "https://example.org"}]),
        telegram_message(3, None, "ok", reply_to_message_id=2),
        telegram_message(4, "Анна", "", photo="photos/1.jpg"),
        {"id": 5, "type": "unsupported"},
    ],
}

MEM0 = {
    "id": "m1",
    "memory": "Likes tea",
    "metadata": None,
    "categories": ["food"],
    "created_at": "2024-06-14T02:00:00-07:00",
    "updated_at": "2024-06-15T02:00:00-07:00",
    "user_id": "anna",
}

MCP = [
    {"type": "entity", "name": "Иван", "entityType": "person", "observations": ["Speaks Spanish", ""]},
    {"type": "relation", "from": "Иван", "to": "Acme", "relationType": "works_at"},
]


def queued(operation, content=None):
    line = {"type": "queue-operation", "operation": operation, "sessionId": "s1", "timestamp": "2024-06-15T09:00:01Z"}
    return line | ({"content": content} if content else {})


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
