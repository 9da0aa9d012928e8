"""Read what the installed program offers: verbs, JSON keys, MCP tools and the Python API."""

import asyncio
import contextlib
import inspect
import os
import shlex

import click
import yaml
from mcp import Client, StdioServerParameters

import memtui
from compatibility.saved import write_files
from memtui.cli.main import cli
from support.store import COMMAND

JSON_TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "number",
    float: "number",
    type(None): "null",
}


def verbs(command=cli, name="memtui"):
    """Return the flags and arguments of each verb and sub-verb. An alias is a flag of its own."""
    flags, arguments = {}, []
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            arguments.append(describe_parameter(parameter))
        else:
            for flag in parameter.opts + parameter.secondary_opts:
                flags[flag] = describe_parameter(parameter)
    found = {name: {"flags": flags, "arguments": arguments}}
    if isinstance(command, click.Group):
        context = click.Context(command)
        for inner in command.list_commands(context):
            found |= verbs(command.get_command(context, inner), f"{name} {inner}")
    return found


def describe_parameter(parameter):
    """Return the traits that a parameter has, and leave out those that it lacks."""
    traits = {
        "switch": getattr(parameter, "is_flag", False),
        "repeats": parameter.multiple or parameter.nargs == -1,
        "required": parameter.required,
        "choices": [str(choice) for choice in getattr(parameter.type, "choices", ())],
    }
    return {name: value for name, value in traits.items() if value}


def json_types(value):
    """Return the types found at each path in a JSON value, such as {"$[].author": "null string"}."""
    found = {}

    def visit(item, path):
        found.setdefault(path, set()).add(JSON_TYPES[type(item)])
        if isinstance(item, dict):
            for key, inner in item.items():
                visit(inner, f"{path}.{key}")
        elif isinstance(item, list):
            for inner in item:
                visit(inner, f"{path}[]")

    visit(value, "$")
    return {path: " ".join(sorted(types)) for path, types in found.items()}


def run_call(store, call, now):
    """Prepare the store as the call asks, run its command line, and return the result."""
    write_files(store, call.get("write", {}))
    if call.get("git"):
        store.commit_all()
    for line in call.get("first", ()):
        store.do(*shlex.split(line), now=now)
    write_files(store, call.get("write_last", {}))
    words = shlex.split(call["run"])
    with contextlib.chdir(store.root):
        return store.run(*words, agent=call.get("agent"), stdin=call.get("stdin", ""), now=now)


def takes_effect(store, setting, now):
    """Say whether a setting changes what its command line gives."""
    write_files(store, setting.get("write", {}))
    if "allow" in setting:  # a folder outside the project needs consent
        store.run("allow", str(store.root / setting["allow"]), "--yes")
    answers = []
    for config in (setting.get("without", ""), setting["config"]):
        values = {"format": 1, "folder": "memory"} | (yaml.safe_load(config) or {})
        store.write(".memtui/config.yaml", yaml.safe_dump(values))
        answers.append(store.run(*shlex.split(setting["run"]), "--json", now=now).json)
    return answers[0] != answers[1]


def python_api():
    """Return the exported names, and Curator's members. A property has None for its parameters."""
    members = {}
    for name, member in inspect.getmembers(memtui.Curator):
        if name.startswith("_") and name not in ("__init__", "__enter__", "__exit__"):
            continue
        members[name] = None
        if inspect.isfunction(member) or inspect.ismethod(member):
            parameters = inspect.signature(member).parameters.values()
            members[name] = [describe_python_parameter(one) for one in parameters if one.name != "self"]
    return {"exports": [name for name in memtui.__all__ if hasattr(memtui, name)], "Curator": members}


def describe_python_parameter(parameter):
    is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
    return {
        "name": "*" if is_variadic else parameter.name,
        "kind": parameter.kind.name.lower(),
        "required": parameter.default is parameter.empty and not is_variadic,
    }


def ask_mcp_server(store, calls, now):
    """Start the server and make the calls. Return its tools, and the text of each call that failed."""
    server = StdioServerParameters(
        command=COMMAND[0],
        args=[*COMMAND[1:], "-C", str(store.root), "mcp", "--agent", "ada"],
        env=os.environ | {"MEMTUI_NOW": now},
    )

    async def ask():
        failures = []
        async with Client(server) as client:
            listed = await client.list_tools()
            for name, arguments in calls:
                result = await client.call_tool(name, arguments)
                if result.is_error:
                    failures.append(f"{name}: {result.content[0].text}")
        return {tool.name: describe_tool(tool.input_schema) for tool in listed.tools}, failures

    return asyncio.run(ask())


def describe_tool(schema):
    parameters = {}
    for name, parameter in schema["properties"].items():
        parameters[name] = {key: parameter[key] for key in ("type", "enum") if key in parameter}
    return {"parameters": parameters, "required": schema.get("required", [])}
