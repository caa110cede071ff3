"""Every command, declared once. The help and each platform's menu are made from this."""

from dataclasses import dataclass

FORM_ACTION = "/form "  # a press whose action starts so may be answered with a form


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    argument: str = ""  # the name of the free text that may follow
    takes_task: bool = False  # a task number may come first
    admin: bool = False
    numbers: str = ""  # what else a number at the start of its text stands for


TOPICS = {
    "Tasks": (
        Command("find", "Start a search that ends in a spreadsheet", "request"),
        Command("research", "Research a question in depth, and get a cited document", "question"),
        Command("tasks", "Show what I am working on"),
        Command("status", "Show a task's progress", takes_task=True),
        Command("pause", "Pause a task", takes_task=True),
        Command("continue", "Continue a task; 'again' reads a finished one's sites anew", "how", takes_task=True),
        Command("criteria", "Change a task's criteria", "change", takes_task=True),
        Command("cancel", "Cancel a task for good; its cards stay", takes_task=True),
        Command("cost", "Show what the model and paid searches have cost", takes_task=True),
    ),
    "Results": (
        Command("view", "Filter and sort results: 'under 200k in Getafe, cheapest first'", "question", takes_task=True),
        Command("why", "Show a row's verdicts, quotes and history", "row"),
        Command("cards", "Page through a task's results or sources", "which", takes_task=True),
        Command("export", "Get Excel or CSV, for a task or for all", "format", takes_task=True),
        Command("views", "List saved views; 'save NAME', 'delete NAME', or NAME to see it", "action"),
        Command("publish", "Post a view on a schedule: 'NAME every Monday at 9 to CHAT'", "request"),
        Command("watch", "Repeat a finished task on a schedule, and report changes", "timing", takes_task=True),
        Command("columns", "Add columns to a task, and fill them", "columns", takes_task=True),
        Command("upload", "Apply or drop the spreadsheet that you sent", "action", numbers="upload"),
        Command("sources", "List the sites; add, retry, exclude, ban or unban one", "action", takes_task=True),
        Command("prune", "Delete old cards, once you approve: 'older than 90 days'", "which", takes_task=True),
    ),
    "Later": (
        Command("remind", "Set a reminder: 'tomorrow at 9 to call the notary'", "reminder"),
        Command("plan", "Do something later, follow it up, or repeat it on a schedule", "request"),
        Command("plans", "List your active plans and postponed work, or show one", "number", numbers="plan"),
        Command("unplan", "Cancel one of your plans, or 'all'", "which", numbers="plan"),
        Command(
            "schedules", "List schedules; pause, enable, run, history, change, delete", "action", numbers="schedule"
        ),
    ),
    "Flows": (
        Command("flows", "List flows; run, test, schedule, edit, file, history, delete", "action", numbers="flow"),
        Command("draft", "Build a flow: new, example, add, set, connect, remove, save, test", "change"),
        Command("runs", "Show a run's steps; 'file' gets them all, 'cancel' stops it", "action", numbers="run"),
    ),
    "You": (
        Command("help", "Show what I can do, or one topic's commands", "topic"),
        Command("capabilities", "Show what is ready, needs setup or is still to check", "filter"),
        Command("myzone", "Show or set your own time zone", "zone"),
        Command("mail", "Set the account that your e-mail goes from, or 'notices ADDRESS'", "change"),
        Command("whoami", "Show your id, role and agent"),
        Command("pair", "Become an admin with the pairing code", "code"),
        Command("link", "Link your accounts on different platforms", "code"),
        Command("forgetme", "Delete all that I keep about you; an admin may name a user", "user"),
    ),
    "Admin": (
        Command("token", "List the HTTP API's tokens, or 'revoke NAME'", "change", admin=True),
        Command("problems", "List open problems; 'here' sends new ones to this chat", "where", admin=True),
        Command("enable", "Let this workspace, server or group use me", admin=True),
        Command("disable", "Stop this workspace, server or group from using me", admin=True),
        Command("admins", "List admins, or add or remove one", "change", admin=True),
        Command("visitors", "Open this agent to anyone (on), or close it (off)", "setting", admin=True),
        Command("agent", "List agents; 'new NAME' makes one, 'use NAME' picks this chat's", "change", admin=True),
        Command("timezone", "Set this agent's time zone", "zone", admin=True),
        Command("instructions", "Set this agent's standing instructions", "text", admin=True),
        Command("credits", "Allow or stop spending, or set a cap: 'task 2', 'month 50'", "change", admin=True),
        Command("access", "Give me a cookie or password for one site, or list those", "site", admin=True),
        Command("allow", "Let flows send to this chat ('chat NAME') or to a 'host HOST'", "change", admin=True),
        Command("secret", "Store a key privately ('NAME for HOST'), or list them", "name", admin=True),
    ),
}
COMMANDS = tuple(command for commands in TOPICS.values() for command in commands)
BY_NAME = {command.name: command for command in COMMANDS}
