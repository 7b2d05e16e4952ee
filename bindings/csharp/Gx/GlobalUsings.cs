global using Gx.Marshalling;
global using Gx.Native;
global using static Gx.Native.Abi;
global using static Gx.Native.Errors;
global using ModuleHandle = Gx.Native.ModuleHandle;
