//! The text files that define the units, their weapons and a wreck.

/// The name, side and description, and then the other settings.
const UNITS: [(&str, &str, &str, &str); 4] = [
    (
        "Dowser",
        "SURVEY",
        "Gunship",
        "MaxDamage=620 BuildCostMetal=240 BuildCostEnergy=5200 MaxVelocity=7 canfly=1 Weapon1=COIL_GUN",
    ),
    (
        "Kiln",
        "QUARRY",
        "Power plant",
        "MaxDamage=2400 BuildCostMetal=520 BuildCostEnergy=3100 BMcode=0 OnOffable=1",
    ),
    (
        "Mattock",
        "SURVEY",
        "Assault walker",
        "MaxDamage=1450 BuildCostMetal=380 BuildCostEnergy=2600 MaxVelocity=1.4 Weapon1=COIL_GUN",
    ),
    (
        "Trowel",
        "QUARRY",
        "Engineering tank",
        "MaxDamage=1800 BuildCostMetal=310 BuildCostEnergy=1900 MaxVelocity=1.1 Builder=1 Weapon1=TWIN_CANNON Corpse=trowel_dead",
    ),
];

const WEAPONS: &str =
    "// The game finds a weapon by its section's name, in any file of this folder.
[COIL_GUN]
{
\tname=Coil gun;
\trange=320;
\treloadtime=0.9;
\t[DAMAGE]
\t{
\t\tdefault=85;
\t}
}
[TWIN_CANNON]
{
\tname=Twin cannon;
\trange=380;
\treloadtime=2.2;
\t[DAMAGE]
\t{
\t\tdefault=140;
\t}
}
";

const WRECKS: &str = "[trowel_dead]
{
\tdescription=Wreckage;
\tobject=trowel;
\tfootprintx=2;
\tfootprintz=3;
\tmetal=180;
}
";

pub(super) fn definitions() -> Vec<(String, Vec<u8>)> {
    let units = UNITS.map(|(name, side, description, rest)| {
        let code = name.to_uppercase();
        let named = [
            ("UnitName", &*code),
            ("Objectname", &code),
            ("Name", name),
            ("Description", description),
            ("Side", side),
        ];
        let settings = named.into_iter().chain(rest.split(' ').filter_map(|it| it.split_once('=')));
        let body: String = settings.map(|(key, value)| format!("\t{key}={value};\n")).collect();
        (format!("units/{}.fbi", name.to_lowercase()), format!("[UNITINFO]\n{{\n{body}}}\n"))
    });
    let others = [("weapons/guns.tdf", WEAPONS), ("features/corpses/wrecks.tdf", WRECKS)];
    let files = units.into_iter().chain(others.map(|(path, text)| (path.into(), text.into())));
    files.map(|(path, text)| (path, text.replace('\r', "").replace('\n', "\r\n").into())).collect()
}
