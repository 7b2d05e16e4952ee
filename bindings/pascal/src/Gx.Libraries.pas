// Linear algebra, Fourier transforms, and groups of GPUs.
unit Gx.Libraries;

{$I Gx.Settings.inc}

interface

uses
  Gx.Api, Gx.Algorithms;

type
  TGxTranspose = (Neither, First, Second, Both);

  // cuBLAS on a GPU. A matrix is a region or a pitched buffer, whose height is its rows.
  TGxBlas = record
    // C := Alpha * A * B + Beta * C. A depth makes a batch.
    class procedure Gemm(const A, B, C: TGxAnyBuffer;
      Transpose: TGxTranspose = TGxTranspose.Neither; Alpha: Double = 1; Beta: Double = 0;
      const Stream: IGxStream = nil); static;
    // Y := Alpha * A * X + Beta * Y.
    class procedure Gemv(const A, X, Y: TGxAnyBuffer; Transpose: Boolean = False; Alpha: Double = 1;
      Beta: Double = 0; const Stream: IGxStream = nil); static;
    // These two set the one element of Target.
    class procedure DotTo(const Target, X, Y: TGxAnyBuffer; const Stream: IGxStream = nil); static;
    class procedure Nrm2To(const Target, X: TGxAnyBuffer; const Stream: IGxStream = nil); static;
    // Y := Alpha * X + Y.
    class procedure Axpy(Alpha: Double; const X, Y: TGxAnyBuffer;
      const Stream: IGxStream = nil); static;
    class procedure Scal(Alpha: Double; const X: TGxAnyBuffer;
      const Stream: IGxStream = nil); static;
  end;

  // cuFFT on a GPU. Rows of N real numbers go with N div 2 + 1 pairs. It works along the first
  // Dimensions of width, height and depth, or with 0 along all. The rest are a batch.
  TGxFft = record
    class procedure Forward(const Signal, Spectrum: TGxAnyBuffer; Dimensions: UInt32 = 0;
      const Stream: IGxStream = nil); static;
    // With Scale, it divides by the number of points, and so undoes Forward.
    class procedure Inverse(const Spectrum, Signal: TGxAnyBuffer; Dimensions: UInt32 = 0;
      Scale: Boolean = True; const Stream: IGxStream = nil); static;
  end;

  TGxReduce = (Sum, Product, Max, Min, Mean);
  TGxGroupId = array[0..127] of Byte;

  // One rank of a group of GPUs, which NCCL connects. Every rank makes the same calls in the same
  // order. Each waits for its work, and raises EGxIOError if a peer fails or takes too long.
  TGxCommunicator = record
  private
    FOwner: IGxObject;
    function Handle: Pointer;
  public
    // One process makes it, and passes it to the others in any way.
    class function MakeId: TGxGroupId; static;
    // Waits for the other ranks. With a TimeoutMs of 0 they have a minute, for each later call too.
    class function Join(const Gpu: IGxContext; const Id: TGxGroupId; Rank, Ranks: UInt32;
      TimeoutMs: UInt32 = 0): TGxCommunicator; static;
    procedure AllReduce(const Input, Target: TGxAnyBuffer; Operation: TGxReduce = TGxReduce.Sum;
      const Stream: IGxStream = nil);
    procedure Broadcast(const Buffer: TGxAnyBuffer; Root: UInt32; const Stream: IGxStream = nil);
    procedure AllGather(const Input, Target: TGxAnyBuffer; const Stream: IGxStream = nil);
    // Either buffer may be TGxAnyBuffer.None. Two ranks that swap data must each do both at once.
    procedure SendReceive(const Sent: TGxAnyBuffer; Receiver: UInt32; const Received: TGxAnyBuffer;
      Sender: UInt32; const Stream: IGxStream = nil);
  end;

implementation

uses
  Gx.Raw, Gx.Errors, Gx.Handles, Gx.Loader;

class procedure TGxBlas.Gemm(const A, B, C: TGxAnyBuffer; Transpose: TGxTranspose;
  Alpha, Beta: Double; const Stream: IGxStream);
begin
  Check(gx_gemm(C.Raw, A.Raw, B.Raw, Ord(Transpose), Alpha, Beta, HandleOf(Stream)));
end;

class procedure TGxBlas.Gemv(const A, X, Y: TGxAnyBuffer; Transpose: Boolean; Alpha, Beta: Double;
  const Stream: IGxStream);
begin
  Check(gx_gemv(Y.Raw, A.Raw, X.Raw, Ord(Transpose) * GX_TRANSPOSE_A, Alpha, Beta,
    HandleOf(Stream)));
end;

class procedure TGxBlas.DotTo(const Target, X, Y: TGxAnyBuffer; const Stream: IGxStream);
begin
  Check(gx_dot(Target.Raw, X.Raw, Y.Raw, HandleOf(Stream)));
end;

class procedure TGxBlas.Nrm2To(const Target, X: TGxAnyBuffer; const Stream: IGxStream);
begin
  Check(gx_nrm2(Target.Raw, X.Raw, HandleOf(Stream)));
end;

class procedure TGxBlas.Axpy(Alpha: Double; const X, Y: TGxAnyBuffer; const Stream: IGxStream);
begin
  Check(gx_axpy(Y.Raw, Alpha, X.Raw, HandleOf(Stream)));
end;

class procedure TGxBlas.Scal(Alpha: Double; const X: TGxAnyBuffer; const Stream: IGxStream);
begin
  Check(gx_scal(X.Raw, Alpha, HandleOf(Stream)));
end;

class procedure TGxFft.Forward(const Signal, Spectrum: TGxAnyBuffer; Dimensions: UInt32;
  const Stream: IGxStream);
begin
  Check(gx_fft(Spectrum.Raw, Signal.Raw, Dimensions, 0, HandleOf(Stream)));
end;

class procedure TGxFft.Inverse(const Spectrum, Signal: TGxAnyBuffer; Dimensions: UInt32;
  Scale: Boolean; const Stream: IGxStream);
begin
  Check(gx_fft(Signal.Raw, Spectrum.Raw, Dimensions,
    GX_FFT_INVERSE + Ord(not Scale) * GX_FFT_UNSCALED, HandleOf(Stream)));
end;

class function TGxCommunicator.MakeId: TGxGroupId;
begin
  GxLoad;
  Check(gx_communicator_make_id(@Result));
end;

class function TGxCommunicator.Join(const Gpu: IGxContext; const Id: TGxGroupId;
  Rank, Ranks, TimeoutMs: UInt32): TGxCommunicator;
var
  Made: gx_communicator;
begin
  RequireAssigned(Pointer(Gpu));
  Check(gx_communicator_create(Gpu.Handle, @Id, Rank, Ranks, TimeoutMs, Made));
  Result.FOwner := TGxOwner.Create(Made, @gx_communicator_release);
end;

function TGxCommunicator.Handle: Pointer;
begin
  RequireAssigned(Pointer(FOwner));
  Result := FOwner.Handle;
end;

procedure TGxCommunicator.AllReduce(const Input, Target: TGxAnyBuffer; Operation: TGxReduce;
  const Stream: IGxStream);
begin
  Check(gx_all_reduce(Handle, Target.Raw, Input.Raw, Ord(Operation), HandleOf(Stream)));
end;

procedure TGxCommunicator.Broadcast(const Buffer: TGxAnyBuffer; Root: UInt32;
  const Stream: IGxStream);
begin
  Check(gx_broadcast(Handle, Buffer.Raw, Root, HandleOf(Stream)));
end;

procedure TGxCommunicator.AllGather(const Input, Target: TGxAnyBuffer; const Stream: IGxStream);
begin
  Check(gx_all_gather(Handle, Target.Raw, Input.Raw, HandleOf(Stream)));
end;

procedure TGxCommunicator.SendReceive(const Sent: TGxAnyBuffer; Receiver: UInt32;
  const Received: TGxAnyBuffer; Sender: UInt32; const Stream: IGxStream);
begin
  Check(gx_send_receive(Handle, Sent.Raw, Receiver, Received.Raw, Sender, HandleOf(Stream)));
end;

end.
