import pytest

from bot.language.assertions import states
from bot.language.lexicon import load_lexicon

STATED = {
    "approved": """
        approved | Approved! | It's APPROVED. | yes, approved | No objections, approved | no problem approved
        Approved with no changes | I haven't read it all, but approved | Approved, can you order them today?
        Approved. When do they arrive? | approved, let me know if you need more | Not yet approved. Now it is approved
        I can confirm it has been approved | Approved and I will sign tomorrow | consider it approved | *approved* 👍
        Approved, don't wait for me | Approved. No changes needed | It was approved in May | Approved, no worries
        Approved, what's next? | ~200 is approved ~ok
    """,
    "not ready": "not ready | Sorry, it's not ready",
    "yes, go": "Yes, go!",
    "👍": "fine 👍",
    "ready?": "are you ready?",
    "aprobado": "Sí, aprobado | sí aprobado | ya se ha aprobado | aprobado sin cambios | no hay problema, aprobado",
    "genehmigt": "Ja, ist genehmigt | kein Problem, genehmigt | als genehmigt markiert",
    "approuvé": "c'est approuve | Oui, approuvé sans réserve",
    "approvato": "Sì, è approvato | si è approvato tutto",
    "goedgekeurd": "het is pas goedgekeurd",
    "aprovado": "foi aprovado no sistema",
}
NOT_STATED = {
    "approved": """
        not approved yet | It isn't approved | it hasn’t been approved | never approved | un-approved | disapproved
        is it approved? | is it approved | Approved? | approved, right? | Has Ben approved this, Anna? | Approved? No.
        approved if the price holds | If Ben agrees, approved | Approved, but only if it stays under 500 | approved: no
        I'll tell you once it's approved | it will be approved tomorrow | this needs to be approved | almost approved
        I don't think it's approved | Approved... just kidding | waiting for it to get approved | probably approved
        Approved, I think | Nobody approved it | approved pending legal | ~approved~ | > approved | das ist not approved
        Approved it is not | approved (not yet) | Can you tell me whether Ben has approved
        It is not, as of today, approved | denied rather than approved | Ben says approved but I disagree
    """,
    "done": "nearly done | I'm not quite done | let me know when you're done",
    "aprobado": "todavía no está aprobado | ¿Aprobado | aprobado si baja el precio | será aprobado | aprobado no",
    "genehmigt": "noch nicht genehmigt | Genehmigt ist das nicht | genehmigt, wenn es passt | wird genehmigt",
    "approuvé": "ce n'est pas approuvé | pas encore approuvé | approuvé sous réserve | est-ce que c'est approuvé",
    "approvato": "non è ancora approvato | approvato se il prezzo scende",
    "goedgekeurd": "nog niet goedgekeurd | goedgekeurd, mits op tijd",
    "aprovado": "ainda nao foi aprovado | aprovado se o preço baixar",
}


@pytest.mark.parametrize(("cases", "wanted"), [(STATED, True), (NOT_STATED, False)])
def test_a_keyword_counts_only_where_it_is_stated(cases, wanted):
    said = [
        (text.strip(), word)
        for word, texts in cases.items()
        for line in texts.strip().splitlines()
        for text in line.split(" | ")
    ]
    assert [text for text, keyword in said if states(text, keyword, load_lexicon()) != wanted] == []
