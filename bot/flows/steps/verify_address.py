"""Mails the code with which a member proves that a notice address is theirs."""

from functools import partial

from bot.agents import codes
from bot.flows.step_kind import Context, Done, Result, StepFailed, StepKind, StepWork
from bot.web.mail import Mail, MailError, operators_account


class VerifyAddress(StepKind):
    """Send a code to the address that the run's author gave for notices."""

    name = "verify_address"
    internal = True

    address: str

    def describe(self) -> str:
        return f"Send a code to {self.address}"

    def run(self, context: Context) -> Result:
        account = context.store.people.account(context.run.author)
        if account.notice_address != self.address or account.notice_verified:
            return Done(note="The code is no longer wanted.")
        code = codes.issue(context.store, codes.Purpose.NOTICES, account.user, about=self.address)
        return StepWork(partial(self._send, context, code))

    async def _send(self, context: Context, code: str) -> Result:
        body = (
            "Someone asked Spadework to send notices to this address. If that was you, send the bot this message "
            f"within an hour:\n\n/mail verify {code}\n\nIf not, do nothing. You will get no notices."
        )
        try:
            if account := operators_account(context.tools.settings):
                await context.tools.mailer.send(account, Mail([self.address], "Spadework: verify your address", body))
                return Done(note="Sent.")
        except MailError as fault:
            return StepFailed(str(fault))
        return StepFailed("The operator has not set SPADEWORK_SMTP.")
