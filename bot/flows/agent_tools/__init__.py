"""What the Agent, LLM, Script and HTTP steps work with."""
