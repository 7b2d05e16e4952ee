// Written by tools/generate. Do not edit.
//
// CUDA's vector types. TGxLong2 and its kin are longlong2 and its kin.
unit Gx.Vectors;

{$I Gx.Settings.inc}

interface

type
  TGxChar2 = record
    X, Y: Int8;
    constructor Create(AX, AY: Int8);
  end;

  TGxChar3 = record
    X, Y, Z: Int8;
    constructor Create(AX, AY, AZ: Int8);
  end;

  TGxChar4 = record
    X, Y, Z, W: Int8;
    constructor Create(AX, AY, AZ, AW: Int8);
  end;

  TGxUChar2 = record
    X, Y: UInt8;
    constructor Create(AX, AY: UInt8);
  end;

  TGxUChar3 = record
    X, Y, Z: UInt8;
    constructor Create(AX, AY, AZ: UInt8);
  end;

  TGxUChar4 = record
    X, Y, Z, W: UInt8;
    constructor Create(AX, AY, AZ, AW: UInt8);
  end;

  TGxShort2 = record
    X, Y: Int16;
    constructor Create(AX, AY: Int16);
  end;

  TGxShort3 = record
    X, Y, Z: Int16;
    constructor Create(AX, AY, AZ: Int16);
  end;

  TGxShort4 = record
    X, Y, Z, W: Int16;
    constructor Create(AX, AY, AZ, AW: Int16);
  end;

  TGxUShort2 = record
    X, Y: UInt16;
    constructor Create(AX, AY: UInt16);
  end;

  TGxUShort3 = record
    X, Y, Z: UInt16;
    constructor Create(AX, AY, AZ: UInt16);
  end;

  TGxUShort4 = record
    X, Y, Z, W: UInt16;
    constructor Create(AX, AY, AZ, AW: UInt16);
  end;

  TGxInt2 = record
    X, Y: Int32;
    constructor Create(AX, AY: Int32);
  end;

  TGxInt3 = record
    X, Y, Z: Int32;
    constructor Create(AX, AY, AZ: Int32);
  end;

  TGxInt4 = record
    X, Y, Z, W: Int32;
    constructor Create(AX, AY, AZ, AW: Int32);
  end;

  TGxUInt2 = record
    X, Y: UInt32;
    constructor Create(AX, AY: UInt32);
  end;

  TGxUInt3 = record
    X, Y, Z: UInt32;
    constructor Create(AX, AY, AZ: UInt32);
  end;

  TGxUInt4 = record
    X, Y, Z, W: UInt32;
    constructor Create(AX, AY, AZ, AW: UInt32);
  end;

  TGxLong2 = record
    X, Y: Int64;
    constructor Create(AX, AY: Int64);
  end;

  TGxLong3 = record
    X, Y, Z: Int64;
    constructor Create(AX, AY, AZ: Int64);
  end;

  TGxLong4 = record
    X, Y, Z, W: Int64;
    constructor Create(AX, AY, AZ, AW: Int64);
  end;

  TGxULong2 = record
    X, Y: UInt64;
    constructor Create(AX, AY: UInt64);
  end;

  TGxULong3 = record
    X, Y, Z: UInt64;
    constructor Create(AX, AY, AZ: UInt64);
  end;

  TGxULong4 = record
    X, Y, Z, W: UInt64;
    constructor Create(AX, AY, AZ, AW: UInt64);
  end;

  TGxFloat2 = record
    X, Y: Single;
    constructor Create(AX, AY: Single);
  end;

  TGxFloat3 = record
    X, Y, Z: Single;
    constructor Create(AX, AY, AZ: Single);
  end;

  TGxFloat4 = record
    X, Y, Z, W: Single;
    constructor Create(AX, AY, AZ, AW: Single);
  end;

  TGxDouble2 = record
    X, Y: Double;
    constructor Create(AX, AY: Double);
  end;

  TGxDouble3 = record
    X, Y, Z: Double;
    constructor Create(AX, AY, AZ: Double);
  end;

  TGxDouble4 = record
    X, Y, Z, W: Double;
    constructor Create(AX, AY, AZ, AW: Double);
  end;

implementation

constructor TGxChar2.Create(AX, AY: Int8);
begin
  X := AX;
  Y := AY;
end;

constructor TGxChar3.Create(AX, AY, AZ: Int8);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxChar4.Create(AX, AY, AZ, AW: Int8);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxUChar2.Create(AX, AY: UInt8);
begin
  X := AX;
  Y := AY;
end;

constructor TGxUChar3.Create(AX, AY, AZ: UInt8);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxUChar4.Create(AX, AY, AZ, AW: UInt8);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxShort2.Create(AX, AY: Int16);
begin
  X := AX;
  Y := AY;
end;

constructor TGxShort3.Create(AX, AY, AZ: Int16);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxShort4.Create(AX, AY, AZ, AW: Int16);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxUShort2.Create(AX, AY: UInt16);
begin
  X := AX;
  Y := AY;
end;

constructor TGxUShort3.Create(AX, AY, AZ: UInt16);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxUShort4.Create(AX, AY, AZ, AW: UInt16);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxInt2.Create(AX, AY: Int32);
begin
  X := AX;
  Y := AY;
end;

constructor TGxInt3.Create(AX, AY, AZ: Int32);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxInt4.Create(AX, AY, AZ, AW: Int32);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxUInt2.Create(AX, AY: UInt32);
begin
  X := AX;
  Y := AY;
end;

constructor TGxUInt3.Create(AX, AY, AZ: UInt32);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxUInt4.Create(AX, AY, AZ, AW: UInt32);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxLong2.Create(AX, AY: Int64);
begin
  X := AX;
  Y := AY;
end;

constructor TGxLong3.Create(AX, AY, AZ: Int64);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxLong4.Create(AX, AY, AZ, AW: Int64);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxULong2.Create(AX, AY: UInt64);
begin
  X := AX;
  Y := AY;
end;

constructor TGxULong3.Create(AX, AY, AZ: UInt64);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxULong4.Create(AX, AY, AZ, AW: UInt64);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxFloat2.Create(AX, AY: Single);
begin
  X := AX;
  Y := AY;
end;

constructor TGxFloat3.Create(AX, AY, AZ: Single);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxFloat4.Create(AX, AY, AZ, AW: Single);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

constructor TGxDouble2.Create(AX, AY: Double);
begin
  X := AX;
  Y := AY;
end;

constructor TGxDouble3.Create(AX, AY, AZ: Double);
begin
  X := AX;
  Y := AY;
  Z := AZ;
end;

constructor TGxDouble4.Create(AX, AY, AZ, AW: Double);
begin
  X := AX;
  Y := AY;
  Z := AZ;
  W := AW;
end;

end.
