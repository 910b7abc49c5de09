//! Garmin Connect's names for the common sports, in its European languages.

use crate::model::activity_type::ActivityType::{self, *};

/// A name has the first type for which it contains a stem, so the narrower types come first.
#[rustfmt::skip]
const STEMS: &[(ActivityType, &[&str])] = &[
    (MultiSport, &["multisport", "multi-sport", "multi sport", "multideport", "multiesport", "multidesport", "triat", "duat", "monilaji", "мультиспорт"]),
    (Transition, &["transi", "wechsel", "overgang", "wissel"]),
    (WinterSports, &["langlauf", "ski", "esquí", "esqui", "snow", "schlittschuh", "eislauf", "schneeschuh", "narciar", "běžk", "hiihto"]),
    (MotorSports, &["motor", "motocy", "motoc", "auto", "driving"]),
    (Other, &["wheelchair", "rollstuhl"]),
    (Meditation, &["medita", "médita", "breath", "atem", "atmung", "ademhal", "respira"]),
    (EBikeFitness, &["e-bik", "ebik", "e bik", "emtb", "e-mtb", "électrique", "eléctrica", "elétrica"]),
    (OpenWaterSwimming, &["open water", "freiwasser", "eau libre", "alto mar", "águas abertas", "aguas abiertas", "acque libere", "öppet vatten", "åbent vand", "åpent vann", "avovesi", "wodach otwartych"]),
    (LapSwimming, &["swim", "schwimm", "natation", "nage", "piscin", "zwem", "nataç", "natac", "nuoto", "simning", "svøm", "uinti", "pływa", "plav", "pláva", "úszás", "înot", "yüzme", "κολύμβ", "плава"]),
    (TreadmillRunning, &["treadmill", "laufband", "tapis", "loopband", "esteira", "passadeira", "cinta", "löpband", "løbebånd", "tredemølle", "juoksumat", "bieżni mech", "běžecký pás", "běžeckém pás", "futópad", "беговая дорожка", "беговой дорожке"]),
    (IndoorCycling, &["indoor cycl", "indoorcycl", "indoor-rad", "virtual cycl", "virtueel fiets", "virtuelles rad", "vélo d'int", "ciclismo indoor", "ciclismo en sala", "ciclismo virtual"]),
    (Cycling, &["cycl", "bik", "radfahr", "rennrad", "radsport", "vélo", "vtt", "fiets", "wielren", "cicl", "bici", "btt", "mtb", "gravel", "cykl", "cykel", "sykl", "sykkel", "pyöräily", "kolarstwo", "rower", "kerékpár", "koles", "bisiklet", "ποδηλ", "вело"]),
    (Hiking, &["hiking", "wandern", "randonn", "hiken", "senderismo", "escursion", "vandring", "fottur", "vaellus", "turisty", "turisti", "túráz", "πεζοπορ"]),
    (Walking, &["walk", "gehen", "marche", "wandel", "caminha", "caminar", "cammin", "gång", "gang", "gåing", "promenad", "kävely", "chodzenie", "spacer", "chůze", "chôdza", "gyalog", "séta", "hoja", "hodanje", "yürü", "περπάτ", "ходьба"]),
    (StrengthTraining, &["strength", "kraft", "musculat", "kracht", "força", "musculaç", "fuerza", "forza", "styrke", "voimaharj", "siłow", "silov", "posilov", "erősít", "силов"]),
    (TrailRunning, &["trail", "trilha", "trilho", "terreng", "terräng", "polkujuoksu", "przełaj", "terepfut", "трейл"]),
    (VirtualRun, &["virtual run", "virtueel hard", "virtuelles lauf", "course virtuelle", "carrera virtual", "corrida virtual"]),
    (IndoorRunning, &["indoor run", "indoor-lauf", "indoor hardl", "course en salle", "corsa indoor"]),
    (TrackRunning, &["track run", "piste", "pista", "bahn", "baan", "banlöp", "bana", "baneløb", "baneløp", "ratajuoksu", "na bieżni", "na dráze"]),
    (UltraRun, &["ultra"]),
    (Running, &["run", "lauf", "course", "hardlo", "corrida", "carrera", "correr", "corsa", "löp", "løb", "løp", "juoksu", "bieg", "běh", "beh", "futás", "alergare", "trčanje", "koşu", "τρέξιμο", "бег"]),
    (Yoga, &["yoga", "ioga", "jooga", "joga"]),
    (Pilates, &["pilates"]),
    (Hiit, &["hiit"]),
    (IndoorCardio, &["cardio", "kardio"]),
    (Elliptical, &["ellipti", "elípti", "crosstrainer"]),
    (Rowing, &["rowing", "rudern", "aviron", "rameur", "roeien", "remo"]),
    (Golf, &["golf"]),
    (Other, &["other", "sonstige", "andere", "autre", "overig", "outro", "otro", "altro"]),
];

pub fn activity_type(name: &str) -> Option<ActivityType> {
    let name = name.to_lowercase().replace('_', " ");
    STEMS.iter().find(|(_, stems)| stems.iter().any(|stem| name.contains(stem))).map(|(kind, _)| kind.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::activity::Sport;

    #[test]
    fn names_find_their_sport() {
        let cases = [
            (
                Sport::Run,
                "Running|Trail Running|Laufen|Course à pied sur piste|Carrera|Corsa|Löpning|Bieganie|Běh|Løb",
            ),
            (
                Sport::Ride,
                "Road Cycling|Mountain Biking|Radfahren|Wegwielrennen|Ciclismo en pista|Cykling|Kolarstwo",
            ),
            (
                Sport::Swim,
                "Pool Swim|Schwimmbadschwimmen|Zwembad|Natación en piscina|Nuoto in piscina|Simning i pool",
            ),
            (Sport::Walk, "Walking|Hiking|Gehen|Marche à pied|Wandelen|Caminar|Camminata"),
            (Sport::Strength, "Strength Training|Krafttraining|Musculation|Entreno de fuerza|Styrketräning"),
            (Sport::Other, "Skilanglauf|Motorcycling|Yoga|Peddelsurfen|Multisport"),
        ];
        for (sport, names) in cases {
            for name in names.split('|') {
                assert_eq!(activity_type(name).unwrap_or(Unnamed).sport(), sport, "{name}");
            }
        }
    }
}
