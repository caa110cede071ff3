"""What the demo sites say, in each of their languages."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SiteWording:
    list_path: str
    item_path: str
    page_parameter: str
    heading: str
    welcome: str
    about: str
    sign_in: str
    total: str
    sort: str
    next: str
    listing: str
    price: str
    area: str
    location: str
    reference: str
    on_request: str
    similar: str
    title: str
    kinds: dict[str, str]
    remarks: tuple[str, ...]


WORDING = {
    "en": SiteWording(
        list_path="/for-sale",
        item_path="/property",
        page_parameter="page",
        heading="Land and property for sale",
        welcome="A family agency for country property in central Spain.",
        about="About us",
        sign_in="Sign in",
        total="{} results",
        sort="Cheapest first",
        next="Next",
        listing="Property",
        price="Price",
        area="Plot size",
        location="Location",
        reference="Reference",
        on_request="Price on request",
        similar="Similar properties",
        title="{kind} for sale in {town}",
        kinds={
            "plot": "Plot of land",
            "building plot": "Building plot",
            "farmland": "Agricultural land",
            "warehouse": "Warehouse",
            "house": "Detached house",
        },
        remarks=(
            "Level and fully fenced, with access from a paved road.",
            "South-facing, with open views of the mountains.",
            "Mains water and electricity at the boundary.",
            "A quiet setting, a short drive from the town centre.",
        ),
    ),
    "es": SiteWording(
        list_path="/venta",
        item_path="/inmueble",
        page_parameter="pagina",
        heading="Terrenos e inmuebles en venta",
        welcome="Agencia familiar especializada en el campo del centro de España.",
        about="Quiénes somos",
        sign_in="Acceder",
        total="{} resultados",
        sort="Más baratos",
        next="Siguiente",
        listing="Inmueble",
        price="Precio",
        area="Superficie",
        location="Ubicación",
        reference="Referencia",
        on_request="Precio a consultar",
        similar="Inmuebles similares",
        title="{kind} en venta en {town}",
        kinds={
            "plot": "Terreno",
            "building plot": "Parcela urbanizable",
            "farmland": "Terreno rústico",
            "warehouse": "Nave industrial",
            "house": "Chalet independiente",
        },
        remarks=(
            "Con vallado completo y acceso por camino asfaltado.",
            "Orientación sur y vistas despejadas a la sierra.",
            "Con acometidas de agua y luz.",
            "Entorno tranquilo, a pocos minutos del pueblo.",
        ),
    ),
    "de": SiteWording(
        list_path="/kaufen",
        item_path="/objekt",
        page_parameter="seite",
        heading="Grundstücke und Immobilien zum Kauf",
        welcome="Ihr deutschsprachiger Makler in Zentralspanien.",
        about="Über uns",
        sign_in="Anmelden",
        total="{} Ergebnisse",
        sort="Günstigste zuerst",
        next="Weiter",
        listing="Objekt",
        price="Kaufpreis",
        area="Grundstücksfläche",
        location="Lage",
        reference="Objektnummer",
        on_request="Preis auf Anfrage",
        similar="Ähnliche Objekte",
        title="{kind} zum Kauf in {town}",
        kinds={
            "plot": "Grundstück",
            "building plot": "Baugrundstück",
            "farmland": "Landwirtschaftliches Grundstück",
            "warehouse": "Lagerhalle",
            "house": "Einfamilienhaus",
        },
        remarks=(
            "Eben und eingezäunt, mit asphaltierter Zufahrt.",
            "Nach Süden ausgerichtet, mit freiem Blick auf die Berge.",
            "Wasser und Strom liegen an.",
            "Ruhig gelegen, wenige Minuten vom Ortskern.",
        ),
    ),
}
