"""Downloads and sheets laid out as each platform lays them out, for synthetic students."""

import io
import zipfile

CANVAS = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Sums (77001),Quiz 1 (77002),Current Score\n"
    ",,,,,Manual Posting,,\n"
    "    Points Possible,,,,,10.00,5.00,(read only)\n"
    '"Quill, Ada",40117,S0001,aquill,Lab A,,4.50,90.00\n'
    '"Núñez, Inés",40119,S0003,inunez,Lab B,,EX,\n'
    '"Student, Test",40999,,a1b2c3,Lab A,,,\n'
)
MOODLE = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    '"Participant 5501","Ada Quill",ada@example.edu,"Submitted for grading",,10.00,Yes,'
    '"Monday, 2 March 2026, 9:15 PM",-,"Good, ""tidy""\nwork"\n'
    '"Participant 5502","Inés Núñez",ines@example.edu,"No submission",,10.00,No,-,-,\n'
)
MOODLE_GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,"
    "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
    'Teilnehmer/in5501,Ada Quill,ada@example.edu,Abgegeben,,"10,00",Ja,'
    '"Montag, 2. März 2026, 21:15",-\n'
    'Teilnehmer/in5502,Inés Núñez,ines@example.edu,Keine Abgabe,,"10,00",Nein,-,-\n'
)
MOODLE_POLISH = (
    "Identyfikator,Imię i nazwisko,Adres,Stan,Ocena,Maksimum,Zmiana,Ostatnio (praca),Ostatnio\n"
    'Uczestnik 5501,Ada Quill,ada@example.edu,Przesłane,,"10,00",Tak,'
    '"poniedziałek, 2 marca 2026, 21:15",-\n'
    'Uczestnik 5502,Inés Núñez,ines@example.edu,Brak,,"10,00",Tak,-,-\n'
)
BLACKBOARD = (
    '"Last Name","First Name","Username","Student ID","Sums [Total Pts: 10 Score] |310045"\n'
    '"Quill","Ada","aquill","S0001","Needs Grading"\n'
    '"Núñez","Inés","inunez","S0003",""\n'
)
BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,"
    "Sums Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
    "#S0001,#aquill,Quill,Ada,,#\n"
    "#S0003,#inunez,Núñez,Inés,,#\n"
)
ROSTER = "id,name,email\naquill,Ada Quill,ada@example.edu\ninunez,Inés Núñez,ines@example.edu\n"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def save(path, content):
    """Write text, bytes, or a dict of files as a zip."""
    content = zipped(content) if isinstance(content, dict) else content
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
