//! Strava's dates and types of activity, in the languages that it is offered in.

use unicode_normalization::UnicodeNormalization;

use crate::model::activity_type::ActivityType::{self, *};
use crate::model::text::pattern;
use crate::sources::files::sport_names;
use crate::sources::strava_types;
use crate::workout::pieces::folded;
use crate::workout::words::month;

/// How each month's name begins, in the languages that plans are not read in. The English name comes first.
#[rustfmt::skip]
const MONTHS: [&[&str]; 12] = [
    &["jan", "янв", "sty", "oca", "tammi", "gen"],
    &["feb", "фев", "lut", "şub", "helmi", "fev", "fév"],
    &["mar", "мар", "maalis", "mrt", "mär"],
    &["apr", "апр", "kwi", "nis", "huhti", "abr", "avr"],
    &["may", "мая", "май", "maj", "mei", "mai", "mag", "touko"],
    &["jun", "июн", "cze", "haz", "kesä", "giu", "juin"],
    &["jul", "июл", "lip", "tem", "heinä", "lug", "juil"],
    &["aug", "авг", "sie", "ağu", "agu", "agt", "elo", "ago", "aoû"],
    &["sep", "сен", "wrz", "eyl", "syys", "set"],
    &["oct", "окт", "paź", "eki", "loka", "okt", "ott", "out"],
    &["nov", "ноя", "lis", "kas", "marras"],
    &["dec", "дек", "gru", "ara", "joulu", "des", "dez", "dic", "déc"],
];
/// Words between a date and its time, or after its year.
const FILLERS: [&str; 9] = ["г", "r", "at", "à", "às", "um", "kl", "klo", "pukul"];

/// A date and time, spelt so that `dates` reads it.
pub fn plain_date(written: &str) -> String {
    let text = written.to_lowercase().replace(['\u{202f}', '\u{a0}'], " ");
    let text = pattern!(r"\b([ap])\. ?m\.?").replace(&text, "${1}m");
    let text = pattern!(r"(?:下午|晚上|中午|午後|오후) ?([0-9:]+)").replace(&text, " $1 pm");
    let text = pattern!(r"(?:上午|凌晨|清晨|早上|午前|오전) ?([0-9:]+)").replace(&text, " $1 am");
    let text = pattern!(r"([0-9]+)[年년] ?([0-9]+)[月월] ?([0-9]+)[日일]").replace(&text, "$1-$2-$3 ");
    let text = pattern!(r"( [0-9]{1,2})\.([0-9]{2})\.([0-9]{2})$").replace(&text, "$1:$2:$3");
    let translated = pattern!(r"\p{L}+").replace_all(&text, |word: &regex::Captures| {
        let word = &word[0];
        let longest_start = |names: &&[&str]| {
            names.iter().filter(|start| word.starts_with(**start)).map(|start| start.len()).max()
        };
        match MONTHS.into_iter().filter(|names| longest_start(names).is_some()).max_by_key(longest_start) {
            _ if FILLERS.contains(&word) => "",
            Some(names) if month(&folded(word)).is_none() => names[0],
            _ => word,
        }
        .to_owned()
    });
    translated.into_owned()
}

/// Where Strava's word is not Garmin's. A name has the first type for which it contains a stem.
#[rustfmt::skip]
const STEMS: &[(ActivityType, &[&str])] = &[
    (WinterSports, &["skat", "schaats", "patin", "pattin", "raquet", "лыж", "коньк", "スキー", "스키", "滑雪"]),
    (StrengthTraining, &["pesas", "pesi", "peso", "gewicht", "poids", "beban", "crossfit", "ウェイト", "ウエイト", "웨이트", "重量", "重訓", "力量"]),
    (EBikeFitness, &["e-bike", "elektrisch", "elettric", "электро", "eバイク", "전기", "电动", "電動"]),
    (Yoga, &["йога", "ヨガ", "요가", "瑜伽", "瑜珈"]),
    (Swimming, &["nuotat", "nado", "renang", "заплыв", "水泳", "スイム", "수영", "游泳"]),
    (Cycling, &["radfahrt", "pedal", "sepeda", "fietsrit", "jazda", "заезд", "ライド", "サイクリング", "라이딩", "자전거", "骑行", "騎"]),
    (Hiking, &["wanderung", "excursi", "mendaki", "wędrów", "хайкинг", "поход", "ハイキング", "하이킹", "远足", "徒步", "健行"]),
    (Walking, &["spazier", "caminata", "passeggiata", "jalan", "прогулка", "ウォーキング", "걷기", "步行", "健走", "走路"]),
    (Running, &["berlari", "lari", "ランニング", "トレイルラン", "バーチャルラン", "달리기", "러닝", "跑"]),
];
const WORKOUT: [&str; 14] = [
    "training",
    "entrenamiento",
    "entraînement",
    "allenamento",
    "treino",
    "treinamento",
    "trening",
    "träning",
    "latihan",
    "тренировка",
    "ワークアウト",
    "운동",
    "锻炼",
    "訓練",
];

/// None for a name that is not known.
pub fn activity_type(name: &str) -> Option<ActivityType> {
    let lower = name.nfkc().collect::<String>().to_lowercase();
    let by_stem = STEMS.iter().find(|(_, stems)| stems.iter().any(|stem| lower.contains(stem)));
    let kind = strava_types::known(&lower)
        .or((lower == "trilha").then_some(Hiking))
        .or(WORKOUT.contains(&lower.as_str()).then_some(Other))
        .or(by_stem.map(|(kind, _)| kind.clone()))
        .or_else(|| sport_names::activity_type(&lower))?;
    Some(match kind {
        Cycling if lower.contains("virtu") => VirtualRide,
        Running if lower.contains("virtu") => VirtualRun,
        other => other,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::activity::Sport;
    use crate::sources::dates;

    #[test]
    fn a_date_is_read_in_any_language() {
        let spellings = [
            "Aug 2, 2025, 4:37:48 PM",
            "2 Aug 2025, 16:37:48",
            "2 aug. 2025 16:37:48",
            "2 ago 2025, 4:37:48\u{202f}p.m.",
            "2 ago 2025, 4:37:48 p.\u{a0}m.",
            "02.08.2025, 16:37:48",
            "2 août 2025 à 16:37:48",
            "2 de ago. de 2025, 16:37:48",
            "2 авг. 2025 г., 16:37:48",
            "2 sie 2025, 16:37:48",
            "2 Agu 2025, 16.37.48",
            "2025/08/02 16:37:48",
            "2025年8月2日 下午4:37:48",
            "2025. 8. 2. 오후 4:37:48",
            "2025-08-02T16:37:48Z",
        ];
        for written in spellings {
            let starts = dates::starts([(1, plain_date(written).as_str())].into_iter()).expect(written);
            assert_eq!(starts[0].local(chrono_tz::UTC).to_string(), "2025-08-02 16:37:48", "{written}");
        }
    }

    #[test]
    fn a_type_finds_its_sport() {
        let cases = [
            (
                Sport::Run,
                "Run|Trail Run|Hardloopsessie|Carrera|Lauf|Course à pied|Corsa|Corrida|Забег|ランニング|跑步",
            ),
            (
                Sport::Ride,
                "E-Bike Ride|Fietsrit|Vuelta ciclista|Radfahrt|Virtuelle Radfahrt|Vélo virtuel|Pedalada|骑行|Jazda na rowerze górskim",
            ),
            (Sport::Swim, "Swim|Zwemmen|Schwimmen|Natation|Nuotata|Natación"),
            (Sport::Walk, "Hike|Wandeling|Caminata|Marche|Randonnée|Wanderung|Spaziergang"),
            (
                Sport::Strength,
                "Weight Training|Entrenamiento con pesas|Gewichtstraining|Entraînement aux poids",
            ),
            (
                Sport::Other,
                "Workout|Training|Entrenamiento|Yoga|Ice Skate|Nordic Ski|Skilanglauf|Stand Up Paddling",
            ),
        ];
        for (sport, names) in cases {
            for name in names.split('|') {
                assert_eq!(activity_type(name).unwrap_or(Unnamed).sport(), sport, "{name}");
            }
        }
    }
}
