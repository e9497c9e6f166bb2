<root BTCPP_format="4">
  <BehaviorTree ID="Mission">
    <Saga>
      <Reserve/> <UndoReserve/>
      <Charge/> <UndoCharge/>
      <Ship/> <UndoShip/>
    </Saga>
  </BehaviorTree>
</root>
