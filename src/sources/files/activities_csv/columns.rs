//! Which column holds what: by name where the language is known, else by the places that every unedited file keeps.

use serde::{Deserialize, Serialize};

use crate::sources::dates;
use crate::sources::sheet::Line;

/// A title or notes may stand above the header.
const HEADER_WITHIN: usize = 30;
/// Up to the time, in a file that is read by place.
const LEAST_COLUMNS: usize = 7;

const TYPE: &str = "activity type|aktivitätstyp|type d'activité|activiteittype|tipo de atividade|tipo de actividad|tipo di attività";
const DATE: &str = "date|datum|data|fecha";
const TITLE: &str = "title|titel|titre|título|titolo";
const DISTANCE: &str = "distance|distanz|afstand|distância|distancia|distanza";
const TIME: &str = "time|zeit|durée|temps|tijd|tempo|tiempo|total time|gesamtzeit|duration";
const MEAN_HR: &str = "avg hr|ø herzfrequenz|durchschnittliche hf|fréquence cardiaque moyenne|gem. hs|fc média|frecuencia cardiaca media|fc media";
const MAX_HR: &str = "max hr|maximale herzfrequenz|fréquence cardiaque maximale|max. hs|fc máxima|fc max";
const CADENCE: &str = "avg run cadence|avg cadence|ø schrittfrequenz (laufen)|cadence de course moyenne|gem. loopcadans|cadência de corrida média|cadencia de carrera media|cadenza di corsa media";
const PACE: &str =
    "avg pace|avg speed|ø pace|allure moyenne|gemiddeld tempo|ritmo médio|ritmo medio|passo medio";
const STRIDE: &str = "avg stride length|ø schrittlänge|longueur moyenne des foulées|gem. staplengte|comprimento médio da passada|longitud media de zancada|lunghezza media passo";
const STEPS: &str = "steps|schritte|pas|stappen|passos|pasos|passi";
const ELAPSED: &str =
    "elapsed time|verstrichene zeit|temps écoulé|verstreken tijd|duração|tiempo transcurrido|tempo trascorso";
const MOVING: &str = "moving time|zeit in bewegung|temps de déplacement|tijd bewogen|tempo em movimento|tiempo en movimiento|tempo in movimento";
const MEAN_POWER: &str = "avg power|ø leistung|durchschnittliche leistung|puissance moyenne|gem. vermogen|potência média|potencia media|potenza media";
const NORMALIZED_POWER: &str = "normalized power (np)|normalized power";
const BEST_POWER: &str = "max avg power (20 min)";
const ASCENT: &str = "total ascent|elev gain|anstieg gesamt|positiver höhenunterschied|ascension totale|totale stijging|subida total|ascenso total|ascesa totale";
const TSS: &str = "training stress score|tss";

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Columns {
    pub kind: usize,
    pub date: usize,
    pub title: Option<usize>,
    pub distance: Option<usize>,
    pub time: Option<usize>,
    pub mean_hr: Option<usize>,
    pub max_hr: Option<usize>,
    pub cadence: Option<usize>,
    pub pace: Option<usize>,
    pub stride: Option<usize>,
    pub steps: Option<usize>,
    pub elapsed: Option<usize>,
    pub moving: Option<usize>,
    pub mean_power: Option<usize>,
    pub normalized_power: Option<usize>,
    pub best_power: Option<usize>,
    pub tss: Option<usize>,
    pub ascent: Option<usize>,
}

fn squeezed(name: &str) -> String {
    name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "")
}

fn place_of(spellings: &str, squeezed_names: &[String]) -> Option<usize> {
    spellings.split('|').map(squeezed).find_map(|known| squeezed_names.iter().position(|name| *name == known))
}

/// A date with its time in the second place, and a duration in the seventh.
fn is_unedited_row(line: &Line) -> bool {
    dates::spelt(line.cell(1)).is_some_and(|date| date.time.is_some()) && line.cell(6).contains(':')
}

impl Columns {
    /// The index of the header among the lines, and its columns.
    pub fn find(lines: &[Line]) -> Option<(usize, Columns)> {
        let mut candidates = lines.iter().take(HEADER_WITHIN).enumerate();
        candidates.find_map(|(index, line)| Some((index, Columns::of(line, lines.get(index + 1))?)))
    }

    /// A stored record may be from a reader that did not look for the ascent.
    pub fn completed(self, header: &[String]) -> Columns {
        let names = || header.iter().map(|name| squeezed(name)).collect::<Vec<_>>();
        Columns { ascent: self.ascent.or_else(|| place_of(ASCENT, &names())), ..self }
    }

    fn of(header: &Line, next: Option<&Line>) -> Option<Columns> {
        let names: Vec<String> = header.cells.iter().map(|cell| squeezed(cell)).collect();
        let named = |spellings: &str| place_of(spellings, &names);
        let heads_unedited_rows = next.is_some_and(is_unedited_row);
        let by_place =
            named(TYPE).zip(named(DATE)).is_none() || (named(TIME).is_none() && heads_unedited_rows);
        if by_place
            && (header.filled().count() < LEAST_COLUMNS || is_unedited_row(header) || !heads_unedited_rows)
        {
            return None;
        }
        let column = |spellings: &str, place: usize| if by_place { Some(place) } else { named(spellings) };
        Some(Columns {
            kind: column(TYPE, 0)?,
            date: column(DATE, 1)?,
            title: column(TITLE, 3),
            distance: column(DISTANCE, 4),
            time: column(TIME, 6),
            mean_hr: column(MEAN_HR, 7),
            max_hr: named(MAX_HR),
            cadence: named(CADENCE),
            pace: named(PACE),
            stride: named(STRIDE),
            steps: named(STEPS),
            elapsed: named(ELAPSED),
            moving: named(MOVING),
            mean_power: named(MEAN_POWER),
            normalized_power: named(NORMALIZED_POWER),
            best_power: named(BEST_POWER),
            tss: named(TSS),
            ascent: named(ASCENT),
        })
    }
}
