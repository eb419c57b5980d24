//! A table stores only the hashes of its columns' names. These are the names that are known.

use std::collections::HashMap;
use std::sync::LazyLock;

/// `#` stands for each digit, and `*` for each of x, y and z in either case.
const NAMES: &str = "
    name id no type l_id pos_* dir_* scale_* Obj_arg# Obj_ID CameraSetId CastId ChildObjId
    ClippingGroupId CommonPath_ID DemoGroupId FollowId GroupId MapParts_ID MessageId ParentID
    ShapeModelNo ViewGroupId SW_A SW_B SW_APPEAR SW_AWAKE SW_DEAD SW_PARAM SW_SLEEP MarioNo Camera_id
    MoveConditionType RotateSpeed RotateAngle RotateAccelType RotateStopTime RotateType RotateAxis
    ShadowType SignMotionType PressType FarClip Validity InterpolateIn InterpolateOut
    Distant Gravity_type Inverse Power Priority Range DemoName TimeSheetName PosName
    Path_ID closed num_pnt usage path_arg# point_arg# pnt#_*
    ZoneName ScenarioNo ScenarioName PowerStarId AppearPowerStarObj Comet LuigiModeTimer IsHidden
    ErrorCheck PlanetName LowFlag MiddleFlag BloomFlag WaterFlag IndirectFlag ForceLowScenarioName#
    camera_id Sound_code Floor_code Wall_code Camera_through
    version camtype camint camendint gndint dist angleA angleB fovy roll num# loffset loffsetv upper
    lower uplay lplay udown pushdelay pushdelaylow vpanuse evfrm evpriority string
    up.* axis.* wpoint.* woffset.* vpanaxis.* flag.noreset flag.nofovy flag.lofserpoff
    flag.antibluroff flag.collisionoff flag.subjectiveoff gflag.thru gflag.camendint
    gflag.enableEndErpFrame eflag.enableErpFrame eflag.enableEndErpFrame
    attribute interpole play_frame start_frame end_frame ActorAnimName BckName BtkName BrkName
    BpkName BtpName BvaName StartFrame EndFrame PadRumbleName PadRumbleNameMiddle PadRumbleNameFar
    CameraShakeName CameraShakeNameMiddle CameraShakeNameFar DistanceNear DistanceFar
    DistanceInvalid Name GroupName Joint Type Radius Size* DropOffset* DropStart DropLength SyncShow
    FollowScale Collision Gravity VolumeStart VolumeEnd VolumeCut ModelName Material parent child
    comment r* s* t* LightID AreaLightName";

/// That of a column's name.
pub fn hash(name: &str) -> u32 {
    name.bytes().fold(0, |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
}

static KNOWN: LazyLock<HashMap<u32, String>> = LazyLock::new(|| {
    let spelt = |name: String, sign: char, letters: &'static str| {
        letters.split_inclusive(|_| true).map(move |letter| name.replace(sign, letter))
    };
    let names = NAMES.split_whitespace().flat_map(|it| spelt(it.into(), '#', "0123456789"));
    names.flat_map(|it| spelt(it, '*', "XYZxyz")).map(|it| (hash(&it), it)).collect()
});

pub(super) fn name_of(hash: u32) -> String {
    KNOWN.get(&hash).cloned().unwrap_or_else(|| format!("{hash:#010x}"))
}
