// Generated from wallcade.camera.messages by `make types`. Do not edit.

export interface CameraPhoto {
  digest: string;
  width: number;
  height: number;
}

export interface CameraSetup {
  photo: CameraPhoto | null;
  corners: readonly [readonly [number, number], readonly [number, number], readonly [number, number], readonly [number, number]];
  width: number;
  height: number;
  blocked: (readonly [number, number, number, number])[];
  locked: Record<string, string>;
}

export interface CameraState {
  camera: CameraSetup;
}
