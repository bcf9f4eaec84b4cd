"""The tools for agents, the MCP server and the review agent."""
