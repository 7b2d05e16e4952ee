// Streams, events and graphs.
unit Gx.Streams;

{$I Gx.Settings.inc}

interface

uses
  Gx.Raw, Gx.Api;

function WrapStream(Handle: gx_stream): IGxStream;
function WrapEvent(Handle: gx_event): IGxEvent;

implementation

uses
  Gx.Errors, Gx.Types, Gx.Arguments, Gx.Handles, Gx.Callbacks;

type
  TGxStream = class(TGxOwner, IGxStream)
    procedure Synchronize;
    function IsDone: Boolean;
    procedure WaitFor(const Event: IGxEvent);
    procedure Notify(const Handler: TGxDoneEvent); overload;
    procedure Notify(const Handler: TGxDoneEvent; Thread: TGxThread); overload;
    procedure BeginGraph;
    function EndGraph: IGxGraph;
    procedure CancelGraph;
    function NativeHandle: Pointer;
    function Lend: Pointer;
    procedure TakeBack(Overlap: Boolean);
  end;

  TGxEvent = class(TGxOwner, IGxEvent)
    procedure RecordOn(const Stream: IGxStream);
    procedure Synchronize;
    function IsDone: Boolean;
    procedure Notify(const Handler: TGxDoneEvent); overload;
    procedure Notify(const Handler: TGxDoneEvent; Thread: TGxThread); overload;
    function MillisecondsSince(const Start: IGxEvent): Double;
  end;

  TGxGraph = class(TGxOwner, IGxGraph)
    procedure Launch(const Stream: IGxStream);
    function LaunchCount: Integer;
    procedure SetArguments(Index: Integer; const Arguments: array of TGxArg);
    procedure SetRawArguments(Index: Integer; const Params: array of Pointer);
  end;

function WrapStream(Handle: gx_stream): IGxStream;
begin
  Result := TGxStream.Create(Handle, @gx_stream_release);
end;

function WrapEvent(Handle: gx_event): IGxEvent;
begin
  Result := TGxEvent.Create(Handle, @gx_event_release);
end;

procedure TGxStream.Synchronize;
begin
  Check(gx_stream_synchronize(FHandle));
end;

function TGxStream.IsDone: Boolean;
var
  Done: UInt32;
begin
  Check(gx_stream_is_done(FHandle, Done));
  Result := Done <> 0;
end;

procedure TGxStream.WaitFor(const Event: IGxEvent);
begin
  Check(gx_stream_wait(FHandle, HandleOf(Event)));
end;

procedure TGxStream.Notify(const Handler: TGxDoneEvent);
begin
  Notify(Handler, TGxThread.Background);
end;

procedure TGxStream.Notify(const Handler: TGxDoneEvent; Thread: TGxThread);
begin
  NotifyWhenDone(@gx_stream_notify, FHandle, Handler, Thread);
end;

procedure TGxStream.BeginGraph;
begin
  Check(gx_graph_begin(FHandle));
end;

function TGxStream.EndGraph: IGxGraph;
var
  Graph: gx_graph;
begin
  Check(gx_graph_end(FHandle, Graph));
  Result := TGxGraph.Create(Graph, @gx_graph_release);
end;

procedure TGxStream.CancelGraph;
begin
  Check(gx_graph_cancel(FHandle));
end;

function TGxStream.NativeHandle: Pointer;
begin
  Check(gx_stream_get_native(FHandle, @Result));
end;

function TGxStream.Lend: Pointer;
begin
  Check(gx_stream_lend(FHandle, @Result));
end;

procedure TGxStream.TakeBack(Overlap: Boolean);
const
  Flags: array[Boolean] of UInt32 = (0, GX_TAKE_BACK_OVERLAP);
begin
  Check(gx_stream_take_back(FHandle, Flags[Overlap]));
end;

procedure TGxEvent.RecordOn(const Stream: IGxStream);
begin
  Check(gx_event_record(FHandle, HandleOf(Stream)));
end;

procedure TGxEvent.Synchronize;
begin
  Check(gx_event_synchronize(FHandle));
end;

function TGxEvent.IsDone: Boolean;
var
  Done: UInt32;
begin
  Check(gx_event_is_done(FHandle, Done));
  Result := Done <> 0;
end;

procedure TGxEvent.Notify(const Handler: TGxDoneEvent);
begin
  Notify(Handler, TGxThread.Background);
end;

procedure TGxEvent.Notify(const Handler: TGxDoneEvent; Thread: TGxThread);
begin
  NotifyWhenDone(@gx_event_notify, FHandle, Handler, Thread);
end;

function TGxEvent.MillisecondsSince(const Start: IGxEvent): Double;
begin
  Check(gx_event_elapsed(HandleOf(Start), FHandle, Result));
end;

procedure TGxGraph.Launch(const Stream: IGxStream);
begin
  Check(gx_graph_launch(FHandle, HandleOf(Stream)));
end;

function TGxGraph.LaunchCount: Integer;
begin
  Check(gx_graph_count_launches(FHandle, UInt32(Result)));
end;

procedure TGxGraph.SetArguments(Index: Integer; const Arguments: array of TGxArg);
var
  List: TValueList;
begin
  try
    List.Fill(Arguments);
    Check(gx_graph_set_values(FHandle, ToUInt32(Index), List.Values, Length(Arguments)));
  finally
    List.Clear;
  end;
end;

procedure TGxGraph.SetRawArguments(Index: Integer; const Params: array of Pointer);
begin
  Check(gx_graph_set_params(FHandle, ToUInt32(Index), @Params, Length(Params)));
end;

end.
