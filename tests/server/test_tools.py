import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

import stook
from stook.model.plain import plain


def test_the_official_client_can_search_and_browse(saved, monkeypatch):
    monkeypatch.setattr("mcp.client.session.DISCOVER_TIMEOUT_SECONDS", 300)  # The server may have kernels to compile.
    folder = saved()
    model = stook.load(folder)
    arguments = ["-m", "stook", "serve", str(folder), "--mcp"]

    async def converse():
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(tool, **given):
                result = await client.call_tool(tool, given)
                assert not result.is_error, result.content
                return result.structured_content

            tools = (await client.list_tools()).tools
            assert {tool.name for tool in tools} == {"search", "list_clusters", "list_documents", "get_document"}
            assert all(tool.annotations.read_only_hint and tool.output_schema for tool in tools)
            assert await call("list_clusters") == {"clusters": plain(model.clusters)}
            assert await call("search", query="broken glass") == {"hits": plain(model.search("broken glass"))}
            assert await call("list_documents", cluster=2, limit=3) == plain(model.documents(2, limit=3))

            name = "https://example.test/a b?c=1#d"
            start = await call("get_document", id=name)
            rest = await call("get_document", id=name, offset=len(start["text"]))
            assert len(start["text"]) < len(start["text"] + rest["text"]) == start["length"]

            refused = await client.call_tool("search", {"like": str(folder / "clusters.csv")})
            assert refused.is_error
            assert "No document has the id" in refused.content[0].text

            with stook.edit(folder) as edited:
                edited.rename(1, "Renamed meanwhile")
            while (await call("list_clusters"))["clusters"][0]["label"] != "Renamed meanwhile":
                await asyncio.sleep(0.05)

    asyncio.run(asyncio.wait_for(converse(), 600))
