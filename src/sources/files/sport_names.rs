//! Garmin Connect's names for the common sports, in its European languages, as type keys.

use crate::model::activity::MULTISPORT;

/// A name has the first type for which it contains a stem, so the narrower types come first.
#[rustfmt::skip]
const STEMS: &[(&str, &[&str])] = &[
    (MULTISPORT, &["multisport", "multi-sport", "multi sport", "multideport", "multiesport", "multidesport", "triat", "duat", "monilaji", "мультиспорт"]),
    ("transition", &["transi", "wechsel", "overgang", "wissel"]),
    ("winter_sports", &["langlauf", "ski", "esquí", "esqui", "snow", "schlittschuh", "eislauf", "schneeschuh", "narciar", "běžk", "hiihto"]),
    ("motor_sports", &["motor", "motocy", "motoc", "auto", "wheelchair", "rollstuhl"]),
    ("open_water_swimming", &["open water", "freiwasser", "eau libre", "alto mar", "águas abertas", "aguas abiertas", "acque libere", "öppet vatten", "åbent vand", "åpent vann", "avovesi", "wodach otwartych"]),
    ("lap_swimming", &["swim", "schwimm", "natation", "nage", "piscin", "zwem", "nataç", "natac", "nuoto", "simning", "svøm", "uinti", "pływa", "plav", "pláva", "úszás", "înot", "yüzme", "κολύμβ", "плава"]),
    ("treadmill_running", &["treadmill", "laufband", "tapis", "loopband", "esteira", "passadeira", "cinta", "löpband", "løbebånd", "tredemølle", "juoksumat", "bieżni mech", "běžecký pás", "běžeckém pás", "futópad", "беговая дорожка", "беговой дорожке"]),
    ("indoor_cycling", &["indoor cycl", "indoorcycl", "indoor-rad", "virtual cycl", "virtueel fiets", "virtuelles rad", "vélo d'int", "ciclismo indoor", "ciclismo en sala", "ciclismo virtual"]),
    ("cycling", &["cycl", "bik", "radfahr", "rennrad", "radsport", "vélo", "vtt", "fiets", "wielren", "cicl", "bici", "btt", "mtb", "gravel", "cykl", "cykel", "sykl", "sykkel", "pyöräily", "kolarstwo", "rower", "kerékpár", "koles", "bisiklet", "ποδηλ", "вело"]),
    ("hiking", &["hiking", "wandern", "randonn", "hiken", "senderismo", "escursion", "vandring", "fottur", "vaellus", "turisty", "turisti", "túráz", "πεζοπορ"]),
    ("walking", &["walk", "gehen", "marche", "wandel", "caminha", "caminar", "cammin", "gång", "gang", "gåing", "promenad", "kävely", "chodzenie", "spacer", "chůze", "chôdza", "gyalog", "séta", "hoja", "hodanje", "yürü", "περπάτ", "ходьба"]),
    ("strength_training", &["strength", "kraft", "musculat", "kracht", "força", "musculaç", "fuerza", "forza", "styrke", "voimaharj", "siłow", "silov", "posilov", "erősít", "силов"]),
    ("trail_running", &["trail", "trilha", "trilho", "terreng", "terräng", "polkujuoksu", "przełaj", "terepfut", "трейл"]),
    ("virtual_run", &["virtual run", "virtueel hard", "virtuelles lauf", "course virtuelle", "carrera virtual", "corrida virtual"]),
    ("indoor_running", &["indoor run", "indoor-lauf", "indoor hardl", "course en salle", "corsa indoor"]),
    ("track_running", &["track run", "piste", "pista", "bahn", "baan", "banlöp", "bana", "baneløb", "baneløp", "ratajuoksu", "na bieżni", "na dráze"]),
    ("ultra_run", &["ultra"]),
    ("running", &["run", "lauf", "course", "hardlo", "corrida", "carrera", "correr", "corsa", "löp", "løb", "løp", "juoksu", "bieg", "běh", "beh", "futás", "alergare", "trčanje", "koşu", "τρέξιμο", "бег"]),
    ("yoga", &["yoga", "ioga", "jooga", "joga"]),
    ("pilates", &["pilates"]),
    ("hiit", &["hiit"]),
    ("indoor_cardio", &["cardio", "kardio"]),
    ("elliptical", &["ellipti", "elípti", "crosstrainer"]),
    ("rowing", &["rowing", "rudern", "aviron", "rameur", "roeien", "remo"]),
    ("golf", &["golf"]),
    ("other", &["other", "sonstige", "andere", "autre", "overig", "outro", "otro", "altro"]),
];

pub fn type_key(name: &str) -> Option<&'static str> {
    let name = name.to_lowercase().replace('_', " ");
    STEMS.iter().find(|(_, stems)| stems.iter().any(|stem| name.contains(stem))).map(|(key, _)| *key)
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
                assert_eq!(Sport::of_garmin_type(type_key(name).unwrap_or_default()), sport, "{name}");
            }
        }
    }
}
